import "./tokens.css";
import "./base.css";

import { render } from "preact";

import { followAddress } from "./address";
import { App } from "./app";
import { listenForShortcuts } from "./shortcuts";
import { followSignInLinks } from "./sign_in";
import { followTheme } from "./theme";

followSignInLinks();
followAddress();
followTheme();
listenForShortcuts();

render(<App />, document.getElementById("app")!);
