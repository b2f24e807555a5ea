import Foundation

/// A kind of source, with a way to write a tree of any size as it.
struct SampleSource: Sendable {
  /// A node's number and those of its ancestors, from the top down.
  typealias Path = [Int]

  static let all: [SampleSource] = [
    SampleSource("Table of ids and parents", head: "id,parent,name\n") {
      "\($0.own),\($0.parent),\($0.name)\n"
    }, SampleSource("Table of paths", head: "path,size\n") { "\($0.names("/")),\($0.own)\n" },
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
    SampleSource("Markdown") { String(repeating: "  ", count: $0.count - 1) + "- \($0.name)\n" },
    SampleSource("OPML", head: "<opml><body>", close: "</outline>", tail: "</body></opml>") {
      "<outline text=\"\($0.name)\">\n"
    },
    SampleSource(
      "XML property list", head: "<plist><array>", close: "</array></dict>",
      tail: "</array></plist>"
    ) { "<dict><key>name</key><string>\($0.name)</string><key>children</key><array>\n" },
    SampleSource(name: "Binary property list", fill: writeBinaryList),
    SampleSource(name: "Folder", fill: writeFolder),
  ]

  let name: String
  private let fill: @Sendable (_ nodes: Int, _ path: String) throws -> Void

  func write(nodes: Int, in folder: URL) throws -> String {
    let path = folder.appending(path: "source-\(nodes)").path
    try fill(nodes, path)
    return path
  }

  /// Visits the nodes in tree order. Every branch has forty children, and there are four levels.
  private static func forEachPath(nodes: Int, _ body: (Path) throws -> Void) rethrows {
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

  /// A list of flat records, in which each has its own three values and shares its keys.
  @Sendable private static func writeBinaryList(nodes: Int, path: String) throws {
    var bytes = Array("bplist00".utf8)
    var offsets: [Int] = []
    func number(_ value: Int, size: Int = 4) -> [UInt8] {
      (0..<size).reversed().map { UInt8(truncatingIfNeeded: value >> (8 * $0)) }
    }
    func add(_ object: [UInt8]) {
      offsets.append(bytes.count)
      bytes += object
    }
    func add(text: String) { add([0x5F, 0x10, UInt8(text.utf8.count)] + text.utf8) }
    for key in ["id", "parent", "name"] { add(text: key) }
    forEachPath(nodes: nodes) { node in
      for text in [String(node.own), node.parent, node.name] { add(text: text) }
      add(
        [0xD3]
          + [0, 1, 2, offsets.count - 3, offsets.count - 2, offsets.count - 1].flatMap {
            number($0)
          })
    }
    add([0xAF, 0x12] + number(nodes) + (0..<nodes).flatMap { number(4 * $0 + 6) })
    let trailer = [0x0404, offsets.count, offsets.count - 1, bytes.count].flatMap {
      number($0, size: 8)
    }
    try Data(bytes + offsets.flatMap { number($0) } + trailer).write(to: URL(filePath: path))
  }

  /// The files of a folder are links to one, since a disk may not have millions of inodes.
  @Sendable private static func writeFolder(nodes: Int, path: String) throws {
    var first: String?
    try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: false)
    try forEachPath(nodes: nodes) { node in
      let entry = "\(path)/\(node.names("/"))"
      let status =
        node.count < 4
        ? mkdir(entry, 0o700) : first.map { link($0, entry) } ?? close(creat(entry, 0o600))
      guard status == 0 else { throw BenchmarkError("cannot make \(entry)") }
      first = node.count < 4 ? nil : first ?? entry
    }
  }
}

extension SampleSource {
  /// Text in which `close` ends each node, after its children.
  private init(
    _ name: String, head: String = "", close: String = "", tail: String = "",
    open: @escaping @Sendable (Path) -> String
  ) {
    self.init(name: name) { nodes, path in
      var text = head
      var level = 0
      Self.forEachPath(nodes: nodes) { node in
        text += String(repeating: close, count: level + 1 - node.count) + open(node)
        level = node.count
      }
      text += String(repeating: close, count: level) + tail
      try text.write(toFile: path, atomically: false, encoding: .utf8)
    }
  }
}

extension SampleSource.Path {
  fileprivate var own: Int { self[count - 1] }
  fileprivate var parent: String { count > 1 ? String(self[count - 2]) : "" }
  fileprivate var name: String { "Taxon \(own)" }

  fileprivate func names(_ separator: String) -> String {
    map { "Taxon \($0)" }.joined(separator: separator)
  }
}
