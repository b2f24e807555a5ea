#if Hub
  import Foundation
  import TestSupport
  import Testing

  /// `docs/examples/web` in Chromium, against a real hub.
  @Suite(.serialized, .enabled(if: BackEnd.server != nil)) struct WebExampleTests {
    private static let docs = Sandbox.projectRoot.appending(path: "docs")

    /// Serves `docs` on loopback, until it is dropped.
    private final class Site {
      private let listener: Socket
      var origin: String { "http://127.0.0.1:\(listener.port)" }

      init() throws {
        listener = try Socket.listening()
        Thread.detachNewThread { [weak listener] in
          while let listener {
            if let client = try? listener.accepted() {
              Thread.detachNewThread { Self.serve(client) }
            }
          }
        }
      }

      private static func serve(_ client: Socket) {
        guard let path = client.receive(through: "\r\n\r\n").split(separator: " ").dropFirst().first
        else { return }
        let text = (try? String(contentsOf: docs.appending(path: path), encoding: .utf8)) ?? ""
        let type = path.hasSuffix(".js") ? "javascript" : "html"
        client.send(
          "HTTP/1.0 200 OK\r\nContent-Type: text/\(type)\r\nContent-Length: \(text.utf8.count)\r\n\r\n\(text)"
        )
      }
    }

    private func connect(_ browser: Chromium, to hub: RunningHub, until status: String) throws {
      try browser.evaluate(
        """
        Object.entries({hub: "\(hub.url)", user: "ana", token: "\(hub.token())"}).forEach(([name, value]) => document.forms[0][name].value = value),
        setTimeout(() => document.forms[0].requestSubmit())
        """)
      try waitUntil {
        try browser.page(
          is: "document.querySelector('[role=status]').textContent.includes('\(status)')")
      }
    }

    @Test func thePageAndTheCommandLineFollowEachOther() throws {
      let site = try Site()
      let closed = try RunningHub(on: .postgres)
      let hub = try closed.twin("--allow-origin \(site.origin)")
      let browser = try Chromium(opening: site.origin + "/examples/web/index.html")
      try connect(browser, to: closed, until: "--allow-origin")
      try connect(browser, to: hub, until: "In step")
      func espalier(_ script: String) throws -> [String] {
        try closed.shell.lines(
          "export ESPALIER_DB=p.db ESPALIER_USER=ana; sync() { \(closed.syncCommand("p")) >/dev/null; }; \(script)"
        )
      }
      func click(_ id: String, _ part: String) throws {
        try browser.evaluate("document.querySelector('[data-id=\(id)] \(part)').click()")
      }
      func expectBothToShow(_ rows: String, line: Int = #line) throws {
        let onPage = """
          [...document.querySelectorAll("li")].filter(row => row.offsetParent).map(row => {
          const box = row.querySelector("input");
          return row.dataset.id + (box.checked ? "+" : box.indeterminate ? "~" : "");
          }).join(" ") == "\(rows)"
          """
        try waitUntil(line: line) {
          try espalier("sync; espalier show --json").map { row in
            (row.firstMatch(of: /"id":"(\w+)"/)?.1 ?? "")
              + (row.contains(#""check":"on""#) ? "+" : row.contains("mixed") ? "~" : "")
          }.joined(separator: " ") == rows && browser.page(is: onPage)
        }
      }
      _ = try espalier(
        "espalier import '\(Self.docs.path)/examples/web/tree.json'; espalier expand pome; espalier select apple"
      )
      try expectBothToShow("pome~ apple+ pear quince stone other")
      try click("apple", "button")
      try click("cox", "input")
      try click("stone", "input")
      try expectBothToShow("pome~ apple~ cox russet+ bramley+ pear quince stone+ other")

      let asksBeforeClosing = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"
      try waitUntil { try !browser.page(is: asksBeforeClosing) }
      hub.stop()
      try click("pome", "button")
      #expect(try browser.page(is: asksBeforeClosing))
      _ = try espalier("espalier expand other; espalier select fig")
      try hub.start()
      try expectBothToShow("pome~ stone+ other+ fig+")

      // The hub loses everything, and the page alone gives it back.
      _ = try espalier(
        "espalier-hub user remove ana --db \(hub.database); rm p.db; espalier import '\(Self.docs.path)/examples/web/tree.json'"
      )
      try waitUntil {
        try browser.page(
          is: "document.querySelector('[role=status]').textContent.includes('revoked')")
      }
      try hub.createToken(for: "ana")
      try connect(browser, to: hub, until: "In step")
      try expectBothToShow("pome~ stone+ other+ fig+")

      // A synced tree is in step until its nodes change.
      _ = try espalier("espalier tree sync on; espalier expand stone; sync")
      try waitUntil {
        try browser.page(is: "document.querySelector('[data-id=stone] ul').hidden == false")
      }
      #expect(
        try browser.page(
          is: "document.querySelector('[role=status]').textContent.includes('In step')"))
      _ = try espalier("espalier rename fig Ficus; sync")
      try waitUntil {
        try browser.page(
          is: "document.querySelector('[role=status]').textContent.includes('has changed')")
      }
    }

    @Test func thePagePassesTheVectors() throws {
      let site = try Site()
      let browser = try Chromium(opening: site.origin + "/examples/web/index.html")
      let results = try browser.evaluate(
        """
        Promise.all([import("./outline.js"), fetch("/wire-vectors.json").then(file => file.json())]).then(([page, vectors]) => {
        const same = (left, right) => JSON.stringify(left) == JSON.stringify(right);
        const merges = vectors.merges.flatMap(vector => [vector.changes, [...vector.changes].reverse()].map(changes => {
        const marks = new page.Marks({ changes, unsent: [], cursor: null });
        const flagged = (flag, ids) => ids.filter(id => marks.flagged(flag, vectors.tree).has(id));
        return same(flagged("open", ["A", "B", "D"]), vector.open) && same(flagged("selected", ["b1", "b2", "c", "d"]), vector.selected);
        }));
        const actions = Object.entries({
        "expand B": page.opening("B", true), "collapse B": page.opening("B", false),
        "select B": page.ticking("B", true, ["A"]), "deselect b1": page.ticking("b1", false, ["A", "B"]),
        }).map(([action, marks]) => same(vectors.actions.find(vector => vector.action == action).marks, marks));
        return [...new Set([...merges, ...actions])];
        })
        """)
      #expect(results == "true")
    }
  }
#endif
