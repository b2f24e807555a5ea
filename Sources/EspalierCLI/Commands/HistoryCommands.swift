import Espalier
import EspalierCommandLine

extension Option {
  fileprivate static let sinceTime: Option = Option(
    name: "since", value: "TIME",
    help: "Only steps from then on: a date, or a time such as 2027-03-01T09:30:00Z")
  fileprivate static let author: Option = Option(
    name: "by", value: "USER", help: "Only this user's steps")
  fileprivate static let entryLimit: Option = Option(
    name: "limit", value: "N", help: "Print at most this many changes")
}

extension Command {
  static let trash: Command = Command(
    name: "trash", summary: "List the removals, restore one, or forget them all",
    details: """
      A line is the id and the name of the top of what was removed, its size, the user and the time.
      `restore` takes that id, or a name that only one of them has. `empty` affects this store alone.
      """,
    operands: Operands(
      usage: "[restore ID | empty]", count: 0...2, offering: .words(["restore", "empty"])),
    example: "espalier trash restore 11"
  ) { invocation in
    let operands = invocation.arguments.operands
    switch (operands.first, operands.count) {
    case (nil, _): try invocation.tree(.read).nodes.trash().forEach(invocation.printer.trashItem)
    case ("restore", 2): try invocation.restoreFromTrash(operands[1])
    case ("empty", 1): try invocation.emptyTrash()
    default: throw invocation.arguments.misuse("trash takes restore ID, empty, or nothing")
    }
  }

  static let purge: Command = Command(
    name: "purge", summary: "Erase a node and its subtree for good, whether shown or removed",
    details: """
      They leave the trash and the history too, and no undo brings them back. For a synced tree, so they do
      on each device and hub that a sync reaches. Only the owner of a shared tree may purge.
      """, operands: Operands(usage: "ID", count: 1...1), example: "espalier purge 11"
  ) { invocation in
    let tree = try invocation.knownTree(.write)
    // Only an id will do, since a name could have come to mean another node.
    let id = NodeID(invocation.arguments.operands[0])
    try invocation.printer.outcome("purged", of: id, nodeCount: tree.purge(id))
    if try tree.nodes.origin() == nil,
      try tree.nodes.store.user(named: invocation.user).syncStatus() != nil
    {
      Terminal.note(
        "this tree's nodes don't sync, so the store's peers keep what they have of these, such as marks on their ids"
      )
    }
  }

  static let log: Command = Command(
    name: "log", summary: "List who has changed what in the tree or a node, newest first",
    details: """
      A line is the step, its time and user, the change as `diff` prints it, and any remarks. A step is one
      command or one import. A removed node goes by its id.
      """, operands: Operands(usage: "[NODE]", count: 0...1),
    options: [.sinceTime, .author, .entryLimit], example: "espalier log 11 --since 2027-03-01"
  ) { invocation in
    let arguments = invocation.arguments
    let limit = try arguments.number(.entryLimit) ?? .max
    let since = try arguments.value(.sinceTime).map { text in
      guard let time = Timestamp(text) else {
        throw arguments.misuse(
          "--since takes a date such as 2027-03-01, or a time such as 2027-03-01T09:30:00Z, not \(quoted(text))"
        )
      }
      return time
    }
    let tree = try invocation.tree(.read).nodes
    let id = try arguments.operands.first.map { try tree.knownID($0) ?? tree.resolve([$0])[0] }
    try tree.forEachHistoryEntry(
      of: id, since: since, by: arguments.value(.author), limit: limit, invocation.printer.entry)
  }

  static let undo: Command = Command(
    name: "undo", summary: "Reverse the user's last step, or one that `log` lists",
    details: """
      Each undo goes one step further back. To redo a step, undo its undo by number. An undo that would
      override later work is refused.
      """, operands: Operands(usage: "[STEP]", count: 0...1), example: "espalier undo"
  ) { invocation in
    let number = try invocation.arguments.operands.first.map { text in
      guard let number = Int(text), number >= 1 else {
        throw invocation.arguments.misuse(
          "undo takes a step's number, which `espalier log` prints, not \(quoted(text))")
      }
      return number
    }
    let tree = try invocation.knownTree(.write)
    let step = try tree.undoStep(number)
    let summary = try tree.nodes.summary(ofStep: step.number)
    try invocation.printer.undo(of: step, summary: summary)
    guard summary?.first.kind == .removed, let id = summary?.first.id,
      try tree.nodes.node(id) == nil
    else { return }
    Terminal.note("\(quoted(id)) is not back yet, since another removal in the trash covers it too")

  }
}

extension Invocation {
  fileprivate func restoreFromTrash(_ reference: String) throws {
    let tree = try knownTree(.write)
    let id = try tree.nodes.removalToRestore(reference)
    let count = try tree.restore(id)
    try printer.outcome("restored", of: id, nodeCount: count)
    guard count == 0 else { return }
    Terminal.note("no node came back: they are shown already, or another removal still covers them")
  }

  fileprivate func emptyTrash() throws {
    let items = try knownTree(.write).nodes.emptyTrash()
    let nodeCount = items.reduce(0) { $0 + $1.nodeCount }
    try printer.line(["forgot \(counted(items.count, "removal")): \(counted(nodeCount, "node"))"]) {
      $0.add("emptied", items.count)
      $0.add("nodes", nodeCount)
    }
  }
}

extension Tree {
  /// The reference as an id, if a node has that id or is known to have had it.
  fileprivate func knownID(_ reference: String) throws -> NodeID? {
    let id = NodeID(reference)
    return try node(id) != nil || remembers(id) ? id : nil
  }

  /// The id of the removal that a reference means. One that means none is left for the restore to refuse.
  fileprivate func removalToRestore(_ reference: String) throws -> NodeID {
    let id = NodeID(reference)
    let items = try trash()
    guard !items.contains(where: { $0.id == id }) else { return id }
    var seen: Set<NodeID> = []
    let named = items.filter { $0.name == reference && seen.insert($0.id).inserted }.map(\.id)
    guard named.count <= 1 else {
      throw Failure(
        "\(named.count) removals have the name \(quoted(reference)); give one of their ids: \(listed(named.map(\.text)))"
      )
    }
    return named.first ?? id
  }
}
