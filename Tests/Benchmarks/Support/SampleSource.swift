import Foundation

/// A kind of source, with a way to write a tree of any size as it.
struct SampleSource: Sendable {
  /// A node's number and those of its ancestors, from the top down.
  typealias Path = [Int]

  static let table: SampleSource = SampleSource(
    "Table of ids and parents", head: "id,parent,name\n"
  ) {
    "\($0.own),\($0.parent),\($0.name)\n"
  }

  static let all: [SampleSource] = [
    table,
    SampleSource("Table of paths", head: "path,size\n") { "\($0.names("/")),\($0.own)\n" },
    SampleSource("Table of levels", head: "Level 1,Level 2,Level 3,Level 4\n") {
      $0.names(",") + "\n"
    },
    SampleSource("JSON Lines") {
      #"{"id":\#($0.own),"parent":"\#($0.parent)","name":"\#($0.name)"}\#n"#
    },
    SampleSource("Nested JSON", head: "[", close: "]},", tail: "]") {
      #"{"name":"\#($0.name)","children":["#
    },
    SampleSource("JSON with names as keys", head: "{", close: "},", tail: "}") {
      #""\#($0.name)":{"#
    }, SampleSource("Path list") { "\($0.own) - \($0.names(" > "))\n" },
    SampleSource("Indented text") { String(repeating: "\t", count: $0.count - 1) + $0.name + "\n" },
    SampleSource("Markdown") { "\($0.indent)- \($0.name)\n" },
    SampleSource("OPML", head: "<opml><body>", close: "</outline>", tail: "</body></opml>") {
      "<outline text=\"\($0.name)\">\n"
    },
    SampleSource(
      "XML property list", head: "<plist><array>", close: "</array></dict>",
      tail: "</array></plist>"
    ) { "<dict><key>name</key><string>\($0.name)</string><key>children</key><array>\n" },
    SampleSource(name: "Binary property list", fill: writeBinaryList),
    SampleSource(name: "Folder", fill: writeFolder),
    SampleSource(name: "Workbook", fill: writeWorkbook),
    SampleSource(name: "Table in gzip", fill: writeGzip),
    SampleSource(name: "Taxdump", fill: writeTaxdump),
    SampleSource("YAML") {
      "\($0.indent)- name: \($0.name)\n" + ($0.count < 4 ? "\($0.indent)  children:\n" : "")
    },
    SampleSource("XML", head: "<taxa>", close: "</taxon>", tail: "</taxa>") {
      "<taxon name=\"\($0.name)\">\n"
    },
    SampleSource("Mind map", head: "<map>", close: "</node>", tail: "</map>") {
      "<node TEXT=\"\($0.name)\">\n"
    },
    SampleSource("Bookmarks", head: "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n", tail: "</DL>")
    {
      $0.count < 4
        ? "<DT><H3>\($0.name)</H3>\n<DL><p>\n" : "<DT><A HREF=\"\($0.own)\">\($0.name)</A>\n"
    } close: { path, _ in
      path.count < 4 ? "</DL><p>\n" : ""
    },
    SampleSource("Org", head: "#+TITLE: Taxa\n") {
      String(repeating: "*", count: $0.count) + " \($0.name)\n"
    },
    SampleSource("Newick", head: "(", tail: ");") {
      ($0.own == 1 || $0.parent == String($0.own - 1) ? "" : ",") + ($0.count < 4 ? "(" : "")
    } close: { path, _ in
      (path.count < 4 ? ")" : "") + "'\(path.name)':0.1"
    },
    SampleSource("Lineages") {
      $0.count < 4 ? "" : "s\($0.own)\t\(Array($0.dropLast()).names(";"))\n"
    },
    SampleSource("Table of codes", head: "code,name\n") {
      $0.map { String(10_000_000 + $0) }.joined() + ",\($0.name)\n"
    },
    SampleSource("Nested set", head: "name,lft,rgt\n") { _ in
      ""
    } close: { path, last in
      "\(path.name),\(2 * path.own - path.count),\(2 * last - path.count + 1)\n"
    },
    SampleSource("Table of indented names", head: "name,size\n") {
      "\($0.indent)\($0.name),\($0.own)\n"
    },
    SampleSource("Size listing") { _ in
      ""
    } close: { path, last in
      "\(last - path.own + 1)\t\(path.names("/"))\n"
    },
  ]

  let name: String
  let fill: @Sendable (_ nodes: Int, _ path: String) throws -> Void

  func write(nodes: Int, in folder: URL) throws -> String {
    let path = folder.appending(path: "source-\(nodes)").path
    try fill(nodes, path)
    return path
  }

  /// Visits the nodes in tree order. Every branch has forty children, and there are four levels.
  static func forEachPath(nodes: Int, _ body: (Path) throws -> Void) rethrows {
    var path: Path = []
    var siblings: [Int] = []
    for node in 1...nodes {
      if path.count < 4 { siblings.append(0) }
      while siblings.count > 1, siblings.last == 40 { siblings.removeLast() }
      siblings[siblings.count - 1] += 1
      path = path.prefix(siblings.count - 1) + [node]
      try body(path)
    }
  }
}

extension SampleSource {
  /// Text in which `close` ends each node, after its children.
  private init(
    _ name: String, head: String = "", close: String = "", tail: String = "",
    open: @escaping @Sendable (Path) -> String
  ) {
    self.init(name, head: head, tail: tail, open: open) { _, _ in close }
  }

  /// `close` is also given the number of the last node so far.
  private init(
    _ name: String, head: String = "", tail: String = "",
    open: @escaping @Sendable (Path) -> String,
    close: @escaping @Sendable (Path, _ last: Int) -> String
  ) {
    self.init(name: name) { nodes, path in
      var text = head
      var last: Path = []
      func closeLevels(from level: Int) {
        for count in stride(from: last.count, through: level, by: -1) {
          text += close(Array(last.prefix(count)), last.own)
        }
      }
      Self.forEachPath(nodes: nodes) { node in
        closeLevels(from: node.count)
        text += open(node)
        last = node
      }
      closeLevels(from: 1)
      text += tail
      try text.write(toFile: path, atomically: false, encoding: .utf8)
    }
  }
}

extension SampleSource.Path {
  var own: Int { self[count - 1] }
  var parent: String { count > 1 ? String(self[count - 2]) : "" }
  var indent: String { String(repeating: "  ", count: count - 1) }
  var name: String { "Taxon \(own)" }

  func names(_ separator: String) -> String {
    map { "Taxon \($0)" }.joined(separator: separator)
  }
}
