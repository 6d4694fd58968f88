"""Handlebars 4.7.9 as xcsh runs it: no HTML escaping, not strict, no registered partials."""
