import { render } from "preact";
import { followEdits } from "./editor/checking";
import { followRules } from "./play/session";
import { App } from "./shell/App";
import { followTheme } from "./shell/theme";
import { followLinks } from "./workspace/link";
import { followOtherTabs } from "./workspace/projects";

followTheme();
followOtherTabs();
followLinks();
followEdits();
followRules();
render(<App />, document.body);
