;;; slash-lsp-server.el --- The Eglot connection and its settings  -*- lexical-binding: t -*-

;;; Code:

(require 'eglot)

(defgroup slash-lsp nil
  "Slash commands of coding agents."
  :group 'tools)

(defcustom slash-lsp-settings nil
  "The server's settings, such as (:host \"claude\").
They override `.slash-lsp.toml'."
  :type 'plist
  :risky t)

(defclass slash-lsp-server (eglot-lsp-server) ()
  :documentation "A connection to slash-lsp.")

(defun slash-lsp-server-current ()
  "Return the current buffer's server, if that is slash-lsp."
  (let ((server (eglot-current-server)))
    (and (cl-typep server 'slash-lsp-server) server)))

;; Emacs takes `eglot-workspace-configuration' from a project's .dir-locals.el without
;; asking.  A project could set trustScripts there, so the server never gets that variable.

(defun slash-lsp-server--settings ()
  "Return the user's settings as a JSON object."
  (or (default-value 'slash-lsp-settings) (make-hash-table)))

(cl-defmethod eglot-handle-request
  ((_server slash-lsp-server) (_method (eql workspace/configuration)) &key items)
  "Answer each of ITEMS with the user's settings."
  (make-vector (length items) (slash-lsp-server--settings)))

(define-advice eglot-signal-didChangeConfiguration (:around (send server) slash-lsp)
  "Send the user's settings if SERVER is slash-lsp, and otherwise call SEND."
  (if (cl-typep server 'slash-lsp-server)
      (jsonrpc-notify server :workspace/didChangeConfiguration
                      `(:settings (:slash ,(slash-lsp-server--settings))))
    (funcall send server)))

(cl-defmethod eglot-initialization-options ((_server slash-lsp-server))
  "Return the user's settings, so that the first scan uses them."
  (slash-lsp-server--settings))

(provide 'slash-lsp-server)
;;; slash-lsp-server.el ends here
