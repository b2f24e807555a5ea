/// The parts of an exported page that are the same for every tree.
enum HTMLPage {
  static let head: String = """
    <!doctype html>
    <html lang="en">
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
    <style>
    :root { color-scheme: light dark; font: 15px/24px system-ui, sans-serif; --faint: #7a857e; --rule: #8884; }
    body { margin: 0; height: 100vh; display: flex; flex-direction: column; }
    header, footer { padding: 8px 16px; }
    header { display: flex; flex-wrap: wrap; gap: 8px; align-items: center; border-bottom: 1px solid var(--rule); }
    footer { height: 72px; overflow: auto; overflow-wrap: anywhere; border-top: 1px solid var(--rule); }
    h1 { margin: 0 8px 0 0; font-size: 17px; }
    input, button { font: inherit; }
    input { flex: 1; min-width: 8em; max-width: 24em; }
    main { flex: 1; overflow: auto; outline: none; overflow-anchor: none; }
    #rows { position: relative; }
    #rows > div { position: absolute; height: 24px; min-width: 100%; box-sizing: border-box; white-space: nowrap; cursor: pointer; }
    #rows > div::before { content: ""; display: inline-block; width: 20px; color: var(--faint); }
    #rows > [aria-expanded=false]::before { content: "▸"; }
    #rows > [aria-expanded=true]::before { content: "▾"; }
    #rows > [aria-selected=true] { background: #2f7d5530; }
    [aria-checked=true] > bdi::before { content: "☑ "; color: #c2571a; }
    [aria-checked=mixed] > bdi::before { content: "⊟ "; color: #c2571a; }
    .match > bdi { background: #f5d76e60; }
    small, output { color: var(--faint); font-size: 13px; }
    </style>

    """

  static let body: String = """
    <header><h1></h1><input type="search" placeholder="Search" aria-label="Search">
    <button id="open">Open all</button><button id="close">Close all</button><output></output></header>
    <main tabindex="0" role="tree" aria-label="Nodes"><div id="rows" role="none"></div></main>
    <footer></footer>
    <noscript>This page needs JavaScript.</noscript>

    """

  /// The page's script, which makes elements only for the rows that are on the screen.
  static let script: String = #"""
    /** @type {(selector: string) => HTMLElement} */
    const part = selector => /** @type {HTMLElement} */ (document.querySelector(selector));
    const [view, list, field] = [part("main"), part("#rows"), /** @type {HTMLInputElement} */ (part("input"))];
    /** @type {[level: number, flags: number, name: string, id: string, leftOut: number, data?: string[]][]} */
    const nodes = JSON.parse(part("#nodes").textContent || "");
    const HEIGHT = 24, OPEN = 1, TICKED = 2, MIXED = 4;
    // For each node, its parent or -1, and the node that follows its subtree.
    const parents = new Int32Array(nodes.length), ends = parents.map((_, node) => node + 1);
    const path = [-1];
    nodes.forEach(([level], node) => { parents[node] = path[level - 1]; path[level] = node; });
    for (let node = nodes.length; node--;) if (parents[node] >= 0) ends[parents[node]] = Math.max(ends[parents[node]], ends[node]);

    // A search opens branches of its own. At 2, a branch shows only the children that lead to matches.
    const ownOpen = Uint8Array.from(nodes, node => node[1] & OPEN);
    let open = ownOpen, current = nodes.length ? 0 : -1;
    /** @type {{matches: Uint8Array, leads: Uint8Array} | null} */
    let found = null;
    /** @type {string[] | undefined} */
    let foldedNames;
    /** @type {number[]} */
    let rows = [];

    /** @type {(node: number) => boolean} */
    const isBranch = node => ends[node] > node + 1;
    /** @type {(text: string) => string} Accents come off Latin and Greek letters, and vowel points off Hebrew and Arabic. */
    const fold = text => text.normalize("NFKD").toUpperCase().toLowerCase()
      .replace(/([\p{sc=Latin}\p{sc=Greek}\p{sc=Hebrew}])\p{Mn}+/gu, "$1").normalize("NFC")
      .replace(/(\p{sc=Arabic})\p{Mn}+|\p{Default_Ignorable_Code_Point}/gu, "$1")
      .replace(/[ςёøłđðħæœ]/g, letter => ["σ", "е", "o", "l", "d", "d", "h", "ae", "oe"]["ςёøłđðħæœ".indexOf(letter)]);

    /** @returns {void} */
    function layOut() {
      rows = [];
      for (let node = 0; node < nodes.length;) {
        const isShown = !found || found.leads[node] || open[parents[node]] === 1;
        if (isShown) rows.push(node);
        node = isShown && open[node] ? node + 1 : ends[node];
      }
      list.style.height = `${rows.length * HEIGHT}px`;
      draw();
    }

    /** @returns {void} */
    function draw() {
      const first = Math.max(Math.floor(view.scrollTop / HEIGHT) - 10, 0);
      list.replaceChildren(...rows.slice(first, first + view.clientHeight / HEIGHT + 21).map((node, offset) => {
        const [level, flags, name, , leftOut] = nodes[node];
        const [row, label, note] = ["div", "bdi", "small"].map(tag => document.createElement(tag));
        const hidden = leftOut || (open[node] ? 0 : ends[node] - node - 1);
        label.textContent = name.slice(0, 500);
        note.textContent = hidden ? ` ${hidden.toLocaleString()}${leftOut ? " left out" : ""}` : "";
        row.append(label, note);
        row.id = `node-${node}`;
        row.className = found && found.matches[node] ? "match" : "";
        row.style.cssText = `top: ${(first + offset) * HEIGHT}px; padding-left: ${Math.min(level, 60) * 20 - 4}px`;
        const states = {
          level, selected: node === current, expanded: isBranch(node) ? open[node] > 0 : null,
          checked: flags & TICKED ? true : flags & MIXED ? "mixed" : null,
        };
        for (const [state, value] of Object.entries(states)) if (value !== null) row.setAttribute(`aria-${state}`, String(value));
        row.setAttribute("role", "treeitem");
        row.onclick = () => { if (!String(getSelection())) setOpen(node, open[node] !== 1); };
        return row;
      }));
      view.setAttribute("aria-activedescendant", `node-${current}`);
    }

    /** @param {number} node @returns {void} */
    function goTo(node) {
      const top = rows.indexOf(node) * HEIGHT;
      if (top < 0) return;
      current = node;
      view.scrollTop = Math.min(Math.max(view.scrollTop, top + HEIGHT - view.clientHeight), top);
      const names = [], data = nodes[node][5] || [];
      for (let above = node; above >= 0; above = parents[above]) names.unshift(nodes[above][2]);
      const facts = [`id: ${nodes[node][3]}`, ...data.flatMap((key, index) => (index % 2 ? [] : `${key}: ${data[index + 1]}`))];
      part("footer").replaceChildren(names.join(" › "), document.createElement("br"), facts.join(" · "));
      draw();
    }

    /** @param {number} node @param {boolean} isOpen @returns {void} */
    function setOpen(node, isOpen) {
      open[node] = isOpen && isBranch(node) ? 1 : 0;
      layOut();
      goTo(node);
    }

    /** @returns {void} */
    function search() {
      const text = fold(field.value.trim());
      let count = 0;
      [found, open] = [null, ownOpen];
      if (text) {
        foldedNames = foldedNames || nodes.map(node => fold(node[2]));
        const [matches, leads] = [0, 0].map(() => new Uint8Array(nodes.length));
        [found, open] = [{ matches, leads }, new Uint8Array(nodes.length)];
        for (let node = nodes.length; node--;) {
          if (foldedNames[node].includes(text) || nodes[node][3] === field.value) [matches[node], leads[node], count] = [1, 1, count + 1];
          if (leads[node] && parents[node] >= 0) [leads[parents[node]], open[parents[node]]] = [1, 2];
        }
      } else {
        // A search is a way to get somewhere.
        for (let above = parents[current]; above >= 0; above = parents[above]) open[above] = 1;
      }
      const [number, noun] = text ? [count, count === 1 ? "match" : "matches"] : [nodes.length, nodes.length === 1 ? "node" : "nodes"];
      part("output").textContent = `${number.toLocaleString()} ${noun}`;
      view.scrollTop = 0;
      layOut();
      goTo(found ? found.matches.indexOf(1) : current);
    }

    document.onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.target === field || (event.key === "Enter" && event.target instanceof HTMLButtonElement)) return;
      const [index, page] = [rows.indexOf(current), Math.floor(view.clientHeight / HEIGHT)];
      /** @type {(row: number) => () => void} */
      const moving = row => () => goTo(rows[Math.min(Math.max(row, 0), rows.length - 1)]);
      /** @type {Record<string, (() => void) | undefined>} */
      const actions = {
        ArrowUp: moving(index - 1), ArrowDown: moving(index + 1), PageUp: moving(index - page), PageDown: moving(index + page),
        Home: moving(0), End: moving(rows.length), Enter: () => setOpen(current, open[current] !== 1), "/": () => field.focus(),
        ArrowRight: open[current] === 1 ? moving(index + 1) : () => setOpen(current, true),
        ArrowLeft: () => (open[current] ? setOpen(current, false) : goTo(parents[current])),
      };
      const action = actions[event.key];
      if (!action || !rows.length || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    };
    field.onkeydown = (/** @type {KeyboardEvent} */ event) => { if (event.key === "Enter" || event.key === "ArrowDown") view.focus(); };
    field.oninput = search;
    view.onscroll = window.onresize = draw;
    part("#open").onclick = () => { open.fill(1); layOut(); };
    part("#close").onclick = () => { open.fill(0); layOut(); goTo(rows[0]); };
    part("h1").textContent = document.title;
    search();
    view.focus();
    """#
}
