import Espalier
import EspalierFormats

/// What a command runs with: its arguments, its output, and the store that they name.
package struct Invocation {
  package enum Access {
    case read, write, create
    /// Access while a person looks: it follows others' commits, and doesn't wait long for their locks.
    case interactive
    /// A hub's access: it creates the store, and would rather refuse a request than wait long for a lock.
    case serve
  }

  let program: Program
  package let arguments: Arguments
  package let output: Output
  let stores: OpenedStores = OpenedStores()
  let defaults: StoreDefaults = StoreDefaults()

  package var printer: Printer { Printer(output: output, usesJSON: arguments.has(.json)) }
  package var storePath: String { setting(.db, "ESPALIER_DB") ?? "espalier.db" }
  /// The user whom the command acts as. Unless one is given, that is known once the store has been opened.
  package var user: String { givenUser ?? defaults.user ?? "default" }
  package var givenUser: String? { setting(.user, "ESPALIER_USER") }
  package var treeName: String { defaults.tree ?? givenTree ?? "main" }
  var givenTree: String? { setting(.tree, "ESPALIER_TREE") }

  /// The tree that `--tree` names. One from the environment is only a default, and limits nothing.
  package var chosenTree: String? { arguments.has(.tree) ? treeName : nil }

  package func store(_ access: Access, at path: String? = nil) throws -> Store {
    let store = try Store(path: path ?? storePath, options: options(access, for: path ?? storePath))
    stores.add(store)
    if path == nil { try readDefaults(from: store) }
    return store
  }

  /// Opens the store for reading, if there is one.
  package func existingStore() throws -> Store? {
    do { return try store(.read) } catch let error as EspalierError
      where error.code == .storeNotFound
    {
      return nil
    }
  }

  /// Runs `fill` on the store. One that has to be created appears only if `fill` succeeds.
  package func creatingStore<Value>(at path: String? = nil, _ fill: (Store) throws -> Value) throws
    -> Value
  {
    let target = path ?? storePath
    return try Interruption.discardingOnSignal { willCreate in
      try Store.filling(
        path: target, options: options(.create, for: target), willCreate: willCreate
      ) { store in
        if path == nil { try readDefaults(from: store) }
        return try fill(store)
      }
    }
  }

  /// Runs a command that goes on until a signal or a failure, and then leaves the store in one file.
  package func untilInterrupted<Value>(_ access: Access, _ body: (Store) throws -> Value) throws
    -> Value
  {
    try Interruption.expect()
    let store = try store(access)
    return try ensuring(store.close) { try body(store) }
  }

  /// Opens the user's tree. A command that reads is refused a tree that the store has never held.
  package func tree(_ access: Access) throws -> UserTree {
    try access == .read ? knownTree(access) : intendedTree(in: store(access))
  }

  /// Opens the user's tree, and refuses one that the store has never held.
  package func knownTree(_ access: Access) throws -> UserTree {
    let store = try store(access)
    if try !store.knowsTree(named: treeName) { try refuseMissingTree(in: store) }
    return tree(in: store)
  }

  /// The tree that the options name, for the user that they name.
  package func tree(in store: Store) -> UserTree {
    store.user(named: user).tree(named: treeName)
  }

  /// The tree for a command that would make it. Unless it is named, a store that has only others refuses it.
  package func intendedTree(in store: Store) throws -> UserTree {
    if givenTree == nil, try !store.holdsTree(named: treeName) { try refuseMissingTree(in: store) }
    return tree(in: store)
  }

  /// Throws unless the store lists the tree, or is a new one whose tree was not named. An empty answer about
  /// a mistyped name would pass for a true one.
  package func refuseMissingTree(in store: Store) throws {
    let names = try store.treeNames()
    guard !names.contains(where: { $0.isExactly(treeName) }) else { return }
    if try tree(in: store).nodes.hasUnfinishedJoin() {
      throw Failure(
        "the tree \(quoted(treeName)) has not all arrived; if its `espalier tree join` was cut off, run that again to resume it"
      )
    }
    guard !names.isEmpty || treeName != "main" else { return }
    let wayOut =
      names.isEmpty ? "`espalier import FILE` makes one" : "--tree chooses among \(listed(names))"
    throw Failure("there is no tree \(quoted(treeName)) in \(storePath); \(wayOut)")
  }

  /// The outline, and the ids of the nodes that the operands refer to.
  package func outline(_ access: Access) throws -> (outline: Outline, nodes: [NodeID]) {
    let tree = try tree(access)
    let root = try arguments.value(.root).map { try tree.nodes.resolve([$0])[0] }
    let references = try nodeOperands()
    let ids = references.isEmpty ? [] : try tree.nodes.resolve(references, under: root)
    return (try tree.outline(root: root, view: arguments.value(.view)), ids)
  }

  package func nodeOperands(keepingBlanks: Bool = false) throws -> [String] {
    guard arguments.command?.operands.count.upperBound == .max else { return arguments.operands }
    return try arguments.operands.flatMap {
      $0 == "-" ? try standardInputLines(keepingBlanks: keepingBlanks) : [$0]
    }
  }

  private func options(_ access: Access, for path: String) throws -> Store.Options {
    try Limits.checkNames(tree: treeName, user: user)
    try Secrets.requireFiles([path])
    if access != .read { output.followsChange = true }
    var options = Store.Options()
    options.tuning.watchesForCommits = access == .interactive
    if access == .interactive { options.busyTimeout = .seconds(2) }
    options.isReadOnly = access == .read
    if access == .serve { options.busyTimeout = .seconds(5) }
    options.createsIfMissing = access == .create || access == .serve
    let staysOpen = access == .interactive || access == .serve || arguments.has(.watch)
    if !staysOpen { options.tuning.comparedBytes = 0 }
    options.tuning.letsUsersShareTrees = true
    options.tuning.didUpgrade = {
      Terminal.note("upgraded \(path) to a newer format, which earlier versions can't open")
    }
    options.tuning.didUseAliases = { Terminal.note(aliases: $0) }
    // The browser and the hub report a busy store in their own ways, and soon.
    guard access != .interactive, access != .serve else { return options }
    options.tuning.prepareConnection = { connection in
      connection.observeWaits { waited in
        LockNotice.shared.note(waited: waited, for: path)
        return !Interruption.hasCome
      }
    }
    return options
  }

  /// Reads the lines of standard input. Empty lines at the end are never kept.
  package func standardInputLines(limit: InputLimit = .node, keepingBlanks: Bool = false) throws
    -> [String]
  {
    // About what a command needs for each node: an action far more than a query.
    let bytesPerLine = output.followsChange ? 1_500 : 300
    var lines: [String] = []
    var unreservedBytes: Int = 0
    try EspalierError.locating("standard input") {
      let input = try InputFile(path: nil, limit: .nodes)
      try UnicodeInput.forEachLine(of: input, limit: limit, allowingZero: true) { line, number in
        if keepingBlanks, number > lines.count + 1 {
          try LargeMemory.require(number * bytesPerLine)
          lines += repeatElement("", count: number - 1 - lines.count)
        }
        lines.append(line.text)
        unreservedBytes += bytesPerLine + line.count
        guard unreservedBytes > 16 << 20 else { return }
        try LargeMemory.require(lines.count * bytesPerLine + unreservedBytes)
        unreservedBytes = 0
      }
    }
    return lines
  }

  private func setting(_ option: Option, _ variable: String) -> String? {
    arguments.value(option) ?? ThisProcess.environment(variable)
  }
}
