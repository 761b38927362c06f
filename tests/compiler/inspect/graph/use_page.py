"""Open a page in headless Chromium, run a script in it, and print what the script says.

use_page.py PAGE SCRIPT
"""

import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# Runs before the page's own scripts, so that their errors and requests are seen too.
HELPERS = """
const said = [];
const say = (...words) => said.push(words.map((w) => (w?.join ? w.join(" | ") : w)).join(" "));
addEventListener("error", (event) => say("error:", event.message));
addEventListener("securitypolicyviolation", (event) => say("request:", event.blockedURI));

const one = (selector) => document.querySelector(selector);
const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
const click = (selector) => one(selector).dispatchEvent(new MouseEvent("click"));
const type = (text) => set("#search", text, "input");

function press(key) {
  one("#search").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
}

function set(selector, value, event) {
  one(selector).value = value;
  one(selector).dispatchEvent(new Event(event));
}

addEventListener("load", () => {
  document.body.replaceChildren(document.createElement("output"));
  one("output").textContent = said.join("\\n");
});
"""

FLAGS = [
    "--headless",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-first-run",
    "--window-size=1400,800",
    "--dump-dom",
]


def main() -> None:
    page, script = (Path(name).read_text("utf-8") for name in sys.argv[1:])
    page = page.replace("<body>", f"<body><script>{HELPERS}</script>", 1)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "page.html"
        path.write_text(f"{page}<script>{script}</script>", "utf-8")

        # Chromium refuses to run as root inside its sandbox.
        flags = [*FLAGS, "--no-sandbox"] if os.geteuid() == 0 else FLAGS
        command = ["chromium", *flags, f"--user-data-dir={folder}/profile", path.as_uri()]
        browser = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    output = re.search("<output>(.*)</output>", browser.stdout, re.DOTALL)
    if not output:
        sys.exit(f"the page did not load: {browser.stderr}")
    print(html.unescape(output[1]))


if __name__ == "__main__":
    main()
