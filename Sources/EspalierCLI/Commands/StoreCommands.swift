import Espalier
import EspalierCommandLine

extension Option {
  fileprivate static let repair: Option = Option(
    name: "repair",
    help: "Rebuild the caches first, and renew stamps from a clock that was far too fast")
}

extension Command {
  static let initialize: Command = Command(
    name: "init", summary: "Create an empty store",
    details: "A store that is already there keeps all that it holds.",
    example: "espalier init --db notes.db"
  ) { invocation in
    try invocation.creatingStore { _ in }
    try invocation.printer.text(
      invocation.storePath + (invocation.printer.usesJSON ? "" : " is ready"), key: "store")
  }

  static let user: Command = Command(
    name: "user", summary: "List the users, or remove one's marks and settings",
    operands: Operands(
      usage: "list | remove NAME", count: 1...2, offering: .words(["list", "remove"])),
    options: [.force], example: "espalier user list"
  ) { invocation in
    guard
      try invocation.listOrRemove(
        list: { try $0.userNames() },
        remove: { try $0.removeUser(named: $1, force: invocation.arguments.has(.force)) })
    else {
      throw invocation.arguments.misuse("user needs list, or remove NAME")
    }
  }

  static let check: Command = Command(
    name: "check", summary: "Verify the file, the trees and every cached count",
    details: "Prints each fault, and exits with 1 if there is any.", options: [.repair],
    example: "espalier check || espalier check --repair"
  ) { invocation in
    let repairs = invocation.arguments.has(.repair)
    let usesJSON = invocation.arguments.has(.json)
    let store = try invocation.store(repairs ? .write : .read)
    do {
      if repairs { try store.repair() }
    } catch let error as EspalierError where error.code == .damaged {
      // The faults below say more.
      if try store.check().isEmpty { throw error }
    }
    let faults = try store.check()
    for fault in faults {
      try invocation.output.line { line in
        guard usesJSON else { return line.append(escaping: fault.description) }
        line.append(#"{"fault":"#)
        line.append(jsonString: fault.description)
        line.append(#","repairable":\#(fault.isRepairable)}"#)
      }
    }
    guard faults.isEmpty else {
      let mendable = !repairs && faults.allSatisfy(\.isRepairable)
      throw Failure(
        "\(invocation.storePath) has \(counted(faults.count, "fault")); "
          + (mendable
            ? "`espalier check --repair` mends that"
            : "`espalier restore BACKUP` puts a backup in its place"))
    }
    try invocation.output.line(usesJSON ? #"{"ok":true}"# : "ok")
  }
}

extension Invocation {
  /// Runs `list` or `remove` as the operands ask, and returns false if they ask for neither.
  func listOrRemove(list: (Store) throws -> [String], remove: (Store, String) throws -> Void) throws
    -> Bool
  {
    switch (arguments.operands[0], arguments.operands.count) {
    case ("list", 1):
      for entry in try list(store(.read)) { try printer.text(entry, key: "name") }
    case ("remove", 2):
      try remove(store(.write), arguments.operands[1])
      try printer.removal(of: arguments.operands[1])
    default:
      return false
    }
    return true
  }
}
