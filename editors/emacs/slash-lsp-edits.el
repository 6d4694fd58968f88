;;; slash-lsp-edits.el --- Edits that create and move files  -*- lexical-binding: t -*-

;;; Commentary:

;; Renaming a command moves its file, and the Eglot of Emacs 30 only edits text.
;; An Eglot that moves files itself only has its edits checked.

;;; Code:

(require 'slash-lsp-server)

(defvar slash-lsp-edits--needed nil
  "Whether this Eglot lacks file operations.")

(cl-defmethod eglot-client-capabilities ((_server slash-lsp-server))
  "Add the file operations and the check of buffers to Eglot's capabilities."
  (let* ((capabilities (copy-tree (cl-call-next-method)))
         (edit (plist-get (plist-get capabilities :workspace) :workspaceEdit)))
    (when (setq slash-lsp-edits--needed (not (plist-get edit :resourceOperations)))
      (nconc edit (list :resourceOperations ["create" "rename"])))
    (plist-put capabilities :experimental '(:slashChecksBuffers t))))

(defun slash-lsp-edits--path (change key)
  "Return the path for the URI under KEY in CHANGE."
  (eglot-uri-to-path (plist-get change key)))

(defun slash-lsp-edits--require-seen (document server)
  "Signal an error if DOCUMENT's buffer has text that SERVER has not seen."
  (when-let* ((buffer (find-buffer-visiting (slash-lsp-edits--path document :uri))))
    (with-current-buffer buffer
      (let ((version (plist-get document :version)))
        (cond ((and version (not (eql version eglot--versioned-identifier)))
               (user-error "%s has just changed; try again" (buffer-name)))
              ((memq buffer (eglot--managed-buffers server)))
              ((buffer-modified-p)
               (user-error "Save %s first: slash-lsp is not attached to it" (buffer-name)))
              ((not (verify-visited-file-modtime))
               (user-error "%s has changed on disk; revert it first" (buffer-name))))))))

(defun slash-lsp-edits--require-free (path)
  "Signal an error if a file or a buffer has PATH."
  (when (or (file-exists-p path) (file-symlink-p path) (get-file-buffer path))
    (user-error "%s already exists" path)))

(defun slash-lsp-edits--check (change server)
  "Signal an error if CHANGE, from SERVER, cannot be applied."
  (pcase (plist-get change :kind)
    ("create" (slash-lsp-edits--require-free (slash-lsp-edits--path change :uri)))
    ("rename" (slash-lsp-edits--require-free (slash-lsp-edits--path change :newUri)))
    (_ (slash-lsp-edits--require-seen (plist-get change :textDocument) server))))

(defun slash-lsp-edits--revisit (path)
  "Make the current buffer visit PATH, and keep its unsaved text."
  (when (eglot-managed-p)
    (eglot--signal-textDocument/didChange)
    (eglot--signal-textDocument/didClose))
  (let ((mode major-mode)
        (change-major-mode-with-file-name nil))
    ;; Eglot opens a document under its new name only when the major mode starts.
    (fundamental-mode)
    (set-visited-file-name path t t)
    (funcall mode)))

(defun slash-lsp-edits--move (old new)
  "Move the file or folder OLD to NEW, along with its buffers."
  (let ((inside (file-name-as-directory (file-truename old)))
        (followers nil))
    (dolist (buffer (buffer-list))
      (when-let* ((name (buffer-local-value 'buffer-file-truename buffer))
                  (path (expand-file-name name)))
        (when (string-prefix-p inside (file-name-as-directory path))
          (push (cons buffer (concat new (substring path (1- (length inside))))) followers))))
    (make-directory (file-name-directory new) t)
    (rename-file old new)
    (pcase-dolist (`(,buffer . ,path) followers)
      (with-current-buffer buffer
        (slash-lsp-edits--revisit path)))))

(defun slash-lsp-edits--changes (edit)
  "Return the steps of the workspace EDIT, in the form of `documentChanges'."
  (or (append (plist-get edit :documentChanges) nil)
      (cl-loop for (uri edits) on (plist-get edit :changes) by #'cddr
               collect `(:textDocument (:uri ,uri) :edits ,edits))))

(defun slash-lsp-edits--apply (change)
  "Apply CHANGE, which is one step of a workspace edit."
  (pcase (plist-get change :kind)
    ("create" (make-empty-file (slash-lsp-edits--path change :uri) t))
    ("rename" (slash-lsp-edits--move (slash-lsp-edits--path change :oldUri)
                                     (slash-lsp-edits--path change :newUri)))
    (_ (with-current-buffer
           (find-file-noselect (slash-lsp-edits--path (plist-get change :textDocument) :uri))
         (eglot--apply-text-edits (plist-get change :edits) nil t)))))

(define-advice eglot--apply-workspace-edit (:around (apply-text &rest arguments) slash-lsp)
  "Apply slash-lsp's file operations.
Pass the ARGUMENTS of any other edit to APPLY-TEXT."
  (let* ((server (slash-lsp-server-current))
         (changes (and server (slash-lsp-edits--changes (car arguments)))))
    ;; All steps are checked before any is applied, so that none is left half done.
    (dolist (change changes)
      (slash-lsp-edits--check change server))
    (cond ((not (and slash-lsp-edits--needed
                     (seq-some (lambda (change) (plist-get change :kind)) changes)))
           (apply apply-text arguments))
          ((or (not (eglot--confirm-server-edits (cadr arguments) nil))
               (y-or-n-p "This edit creates or moves files.  Apply it? "))
           (mapc #'slash-lsp-edits--apply changes)))))

(provide 'slash-lsp-edits)
;;; slash-lsp-edits.el ends here
