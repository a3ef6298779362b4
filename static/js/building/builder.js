import "./answer-key.js";
import "./blanks.js";
import "./editor-drafts.js";
import "./images.js";
import "./outline.js";
import "./rows.js";
