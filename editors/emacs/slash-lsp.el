;;; slash-lsp.el --- Slash commands of coding agents, through Eglot  -*- lexical-binding: t -*-

;; Package-Requires: ((emacs "30.1"))

;;; Commentary:

;; `slash-lsp-mode' attaches Markdown files, the files that define commands, and the
;; prompt that an agent opens in $EDITOR.
;;
;; Eglot picks a server by project and major mode, but only some JSON or TypeScript
;; files are ours.  So ours form a project of their own, which only Eglot sees.

;;; Code:

(require 'project)
(require 'slash-lsp-description)
(require 'slash-lsp-edits)
(require 'slash-lsp-server)

(defcustom slash-lsp-command '("slash-lsp" "--stdio")
  "The server's command line."
  :type '(repeat string)
  :risky t
  :group 'slash-lsp)

(defcustom slash-lsp-ignored-modes nil
  "Major modes to leave to another server, since Eglot gives a buffer only one."
  :type '(repeat symbol)
  :group 'slash-lsp)

(defconst slash-lsp--modes '(text-mode prog-mode conf-mode)
  "The major modes that the modes of our files derive from.")

(defvar slash-lsp--servers nil
  "An alist of project roots and their servers, which may still be starting.")

(defvar-local slash-lsp--root nil
  "The project root of this buffer's prompt, once it is known.")
(put 'slash-lsp--root 'permanent-local t)

(defun slash-lsp--prompt-p ()
  "Whether an agent opened this buffer's file in $EDITOR."
  (slash-lsp-description-matches-p :prompt-files buffer-file-name))

(defun slash-lsp--local-file-p ()
  "Whether this buffer visits a file on this machine."
  (and buffer-file-name (not (file-remote-p buffer-file-name))))

(defun slash-lsp--ours-p ()
  "Whether this buffer should attach."
  (and slash-lsp-description
       (slash-lsp--local-file-p)
       (not (derived-mode-p slash-lsp-ignored-modes))
       (or (derived-mode-p 'markdown-mode)
           (equal (file-name-extension buffer-file-name) "md")
           (slash-lsp--prompt-p)
           (slash-lsp-description-matches-p :files buffer-file-name))))

(defun slash-lsp--agent-directory ()
  "Return the directory in which emacsclient, or else Emacs, was started."
  ;; While emacsclient opens a file, it is the newest client and has no buffers yet.
  (let ((client (car (or (bound-and-true-p server-buffer-clients)
                         (bound-and-true-p server-clients)))))
    (or (and client (process-get client 'server-client-directory))
        command-line-default-directory)))

(defun slash-lsp--marked-p (directory)
  "Whether DIRECTORY is a project's root."
  ;; Markers in the home directory hold the user's commands, and do not make it a project.
  (and (not (file-equal-p directory "~"))
       (seq-some (lambda (marker) (file-exists-p (expand-file-name marker directory)))
                 (plist-get slash-lsp-description :markers))))

(defun slash-lsp--find-root ()
  "Return this buffer's project root."
  (file-name-as-directory
   (expand-file-name
    (if (slash-lsp--prompt-p)
        ;; A prompt is in a temporary folder, but the agent starts the editor in its project.
        (with-memoization slash-lsp--root (slash-lsp--agent-directory))
      (or (locate-dominating-file (file-name-directory buffer-file-name) #'slash-lsp--marked-p)
          command-line-default-directory)))))

(defun slash-lsp--project (_directory)
  "Return the project of one of our buffers, if Eglot is asking."
  (and eglot-lsp-context (slash-lsp--ours-p) (cons 'slash-lsp (slash-lsp--find-root))))

(cl-defmethod project-root ((project (head slash-lsp)))
  "Return the root of PROJECT."
  (cdr project))

(defun slash-lsp--command ()
  "Return the command line with the program's full path, or nil if it is missing."
  ;; A relative entry in PATH must not find a program in the project.
  (let ((default-directory (expand-file-name "~/"))
        (command (default-value 'slash-lsp-command)))
    (when-let* ((program (executable-find (car command))))
      (cons program (cdr command)))))

(defun slash-lsp--remember (server)
  "Record SERVER if it is ours.  Eglot calls this in the project's root."
  (when (cl-typep server 'slash-lsp-server)
    (setf (alist-get default-directory slash-lsp--servers nil nil #'equal) server)))

(defun slash-lsp--connect ()
  "Start the server for this buffer's project, unless it has one."
  (let* ((root (slash-lsp--find-root))
         (server (cdr (assoc root slash-lsp--servers))))
    (unless (and server (jsonrpc-running-p server))
      (let ((eglot-sync-connect nil))
        (eglot slash-lsp--modes (cons 'slash-lsp root) 'slash-lsp-server (slash-lsp--command)
               (mapcar (lambda (_mode) "plaintext") slash-lsp--modes))))))

(defun slash-lsp--attach ()
  "Attach this buffer if it is ours."
  ;; An error here would stop the file from opening.
  (with-demoted-errors "slash-lsp: %S"
    (cond ((not (slash-lsp--local-file-p)))
          ((not slash-lsp-description)
           (slash-lsp-description-load (slash-lsp--command) #'slash-lsp--described))
          ((and (slash-lsp--ours-p) (not (eglot-managed-p)))
           ;; Emacs has no mode for Markdown, and Eglot refuses a buffer without one.
           (when (eq major-mode 'fundamental-mode)
             (text-mode))
           (slash-lsp--connect)))))

(defun slash-lsp--attach-all ()
  "Attach each buffer that is ours."
  (dolist (buffer (buffer-list))
    (when (buffer-live-p buffer)
      (with-current-buffer buffer
        (slash-lsp--attach)))))

(defconst slash-lsp--hooks
  '((project-find-functions . slash-lsp--project)
    (eglot-server-initialized-hook . slash-lsp--remember)
    (find-file-hook . slash-lsp--attach)
    (after-revert-hook . slash-lsp--attach)))

;;;###autoload
(define-minor-mode slash-lsp-mode
  "Attach Markdown files, command files and agents' prompts to slash-lsp."
  :global t
  :group 'slash-lsp
  (when (and slash-lsp-mode (not (slash-lsp--command)))
    (setq slash-lsp-mode nil)
    (display-warning 'slash-lsp "The server was not found.  \
Run `pipx install .' in a clone of slash-lsp, or set `slash-lsp-command'."))
  (pcase-dolist (`(,hook . ,function) slash-lsp--hooks)
    (if slash-lsp-mode (add-hook hook function -50) (remove-hook hook function)))
  (if slash-lsp-mode
      (slash-lsp--attach-all)
    (slash-lsp-description-forget)
    (pcase-dolist (`(,_root . ,server) slash-lsp--servers)
      (when (jsonrpc-running-p server)
        (with-demoted-errors "slash-lsp: %S" (eglot-shutdown server))))))

(defun slash-lsp--described ()
  "Attach our buffers, or turn the mode off if the server gave no description."
  (if slash-lsp-description
      (slash-lsp--attach-all)
    (slash-lsp-mode -1)
    (display-warning 'slash-lsp "The server did not answer --describe.  \
Reinstall it, then turn `slash-lsp-mode' on again." :error)))

(defun slash-lsp--choose-host (result)
  "Ask for a host if RESULT is ambiguous, and return it as a plist."
  (when (equal (plist-get (plist-get result :error) :code) "ambiguous-host")
    (let* ((names (seq-map (lambda (host) (cons (plist-get host :agent) (plist-get host :name)))
                           (plist-get result :hosts)))
           (agent (completing-read "Whose command do you mean? " names nil t)))
      (list :host (or (cdr (assoc agent names)) (user-error "No agent was chosen"))))))

;;;###autoload
(defun slash-lsp-expand ()
  "Replace the slash command at point with what the model gets.
If the agents in use differ on it, ask whose is meant."
  (interactive)
  (let* ((server (or (slash-lsp-server-current)
                     (user-error "This buffer is not attached to slash-lsp")))
         (place (eglot--TextDocumentPositionParams))
         (request (list :uri (plist-get (plist-get place :textDocument) :uri)
                        :position (plist-get place :position)))
         (run (lambda (command more)
                (eglot-execute server `(:command ,command :arguments [,(append request more)]))))
         (trial (funcall run "slash.expand" '(:preview t :inPlace t))))
    (funcall run "slash.expandInPlace" (slash-lsp--choose-host trial))))

(provide 'slash-lsp)
;;; slash-lsp.el ends here
