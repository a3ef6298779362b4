// Behaviours that any page switches on with a data attribute; see docs/interface.md.
import "./ui/confirm.js";
import "./ui/copy.js";
import "./ui/dialogs.js";
import "./ui/forms.js";
import "./ui/menus.js";
import "./ui/print.js";
import "./ui/repeats.js";
import "./ui/session.js";
import "./ui/toasts.js";
import "./ui/unsaved.js";
