;;; slash-lsp-description.el --- File patterns from `slash-lsp --describe'  -*- lexical-binding: t -*-

;;; Code:

(require 'seq)

(defconst slash-lsp-description--timeout-seconds 15)

(defvar slash-lsp-description nil
  "The server's patterns, or nil until it has answered.
A plist of :files and :prompt-files, which are lists of regexps, and :markers.")

(defvar slash-lsp-description--process nil)

(defun slash-lsp-description--regexp (glob)
  "Return a regexp for the paths that GLOB matches."
  (let ((translate (lambda (part)
                     (pcase part
                       ("**/" "\\(?:.*/\\)?")
                       ("**" ".*")
                       ("*" "[^/]*")
                       ("?" "[^/]")
                       ((rx bos "[" (+ nonl) "]" eos) (string-replace "[!" "[^" part))
                       (_ (regexp-quote part)))))
        (parts (rx (or "**/" "**" (seq "[" (+ (not "]")) "]") nonl))))
    (concat "\\`" (replace-regexp-in-string parts translate glob t t) "\\'")))

(defun slash-lsp-description--parse (output)
  "Return the description in OUTPUT, or nil if it holds none."
  (ignore-errors
    (let-alist (json-parse-string output :object-type 'alist)
      (and .files
           (list :files (mapcar #'slash-lsp-description--regexp .files)
                 :prompt-files (mapcar #'slash-lsp-description--regexp .promptFiles)
                 :markers (cons ".git" (append .projectMarkers nil)))))))

(defun slash-lsp-description-load (command callback)
  "Ask COMMAND for its description in the background, then call CALLBACK.
If it gives none, `slash-lsp-description' stays nil.
Do nothing while an earlier call is waiting."
  (unless slash-lsp-description--process
    ;; Any file triggers this, so it must not pick up programs or modules from the project.
    (let* ((default-directory (expand-file-name "~/"))
           (output "")
           (finish (lambda (process _event)
                     (when (eq process slash-lsp-description--process)
                       (setq slash-lsp-description--process nil
                             slash-lsp-description (slash-lsp-description--parse output))
                       (funcall callback)))))
      (setq slash-lsp-description--process
            (make-process :name "slash-lsp --describe"
                          :command (append command '("--describe"))
                          :connection-type 'pipe
                          :coding 'utf-8
                          :noquery t
                          :stderr (get-buffer-create " *slash-lsp --describe*")
                          :filter (lambda (_process text) (setq output (concat output text)))
                          :sentinel finish))
      (run-with-timer slash-lsp-description--timeout-seconds nil
                      #'delete-process slash-lsp-description--process))))

(defun slash-lsp-description-forget ()
  "Drop the description, and any answer that is still to come."
  (setq slash-lsp-description nil
        slash-lsp-description--process nil))

(defun slash-lsp-description-matches-p (kind file)
  "Whether FILE matches a pattern of KIND, which is :files or :prompt-files."
  (let ((case-fold-search nil))
    (seq-some (lambda (regexp) (string-match-p regexp file))
              (plist-get slash-lsp-description kind))))

(provide 'slash-lsp-description)
;;; slash-lsp-description.el ends here
