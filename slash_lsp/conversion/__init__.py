"""Converting commands and skills for another host, with proof. It writes nothing itself."""
