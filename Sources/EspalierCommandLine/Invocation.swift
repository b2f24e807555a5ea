import Espalier
import EspalierFormats

/// What a command runs with: its arguments, its output, and the store that they name.
package struct Invocation {
  package enum Access {
    case read, write, create
    /// For as long as a person looks: it follows others' commits, and doesn't wait long for their locks.
    case interactive
    /// For a hub, which creates its store, and would rather refuse a request than wait long for a lock.
    case serve
  }

  let program: Program
  package let arguments: Arguments
  package let output: Output

  package var printer: Printer { Printer(output: output, usesJSON: arguments.has(.json)) }
  package var storePath: String { setting(.db, "ESPALIER_DB") ?? "espalier.db" }
  package var user: String { setting(.user, "ESPALIER_USER") ?? "default" }
  package var treeName: String { setting(.tree, "ESPALIER_TREE") ?? "main" }

  package func store(_ access: Access) throws -> Store {
    try Limits.checkNames(tree: treeName, user: user)
    if access != .read { output.followsChange = true }
    var options: Store.Options = Store.Options()
    options.watchesForCommits = access == .interactive
    if access == .interactive { options.busyTimeout = .seconds(2) }
    options.isReadOnly = access == .read
    if access == .serve { options.busyTimeout = .seconds(5) }
    options.createsIfMissing = access == .create || access == .serve
    return try Store(path: storePath, options: options)
  }

  package func tree(_ access: Access) throws -> Tree {
    try store(access).tree(named: treeName)
  }

  /// The outline, and the ids of the nodes that the operands refer to.
  package func outline(_ access: Access) throws -> (outline: Outline, nodes: [NodeID]) {
    let tree: Tree = try tree(access)
    let root: [String] = arguments.value(.root).map { [$0] } ?? []
    let references: [String] = try root + nodeOperands()
    let ids: [NodeID] = references.isEmpty ? [] : try tree.resolve(references)
    let outline: Outline = try tree.outline(user: user, root: root.isEmpty ? nil : ids[0])
    return (outline, Array(ids.dropFirst(root.count)))
  }

  package func nodeOperands() throws -> [String] {
    guard arguments.command?.operands.count.upperBound == .max else { return arguments.operands }
    return try arguments.operands.flatMap { $0 == "-" ? try Self.standardInputLines() : [$0] }
  }

  private static func standardInputLines() throws -> [String] {
    let input: ByteBuffer = try InputFile.read(path: nil)
    return try input.bytes.dropFirst(input.bytes.starts(with: "\u{FEFF}".utf8) ? 3 : 0).split {
      $0 == UInt8(ascii: "\n") || $0 == UInt8(ascii: "\r")
    }
    .map { bytes in
      let line: String = String(decoding: bytes, as: UTF8.self)
      guard line.utf8.elementsEqual(bytes) else {
        throw Failure("standard input: \(quoted(line)) is not UTF-8; convert it, as with iconv")
      }
      return line
    }
  }

  private func setting(_ option: Option, _ variable: String) -> String? {
    arguments.value(option) ?? Program.environment(variable)
  }
}
