import Espalier
import EspalierCommandLine
import EspalierHTTP

extension Command {
  /// What `espalier tree` hands over to.
  static let treeOnHub: Command = Command(
    name: "tree", summary: "Join, leave or delete a synced tree on a hub",
    operands: Operands(
      usage: "join|leave|delete [URL]", count: 1...2, offering: .words(["join", "leave", "delete"])),
    options: Option.ofJoin + Option.hubOptions + [.force],
    example: "espalier-hub tree join https://hub.example.org --user ana --token-file token"
  ) { invocation in
    let operands = invocation.arguments.operands
    guard ["join", "leave", "delete"].contains(operands[0]) else {
      throw invocation.arguments.misuse("tree needs join, leave or delete")
    }
    try invocation.checkTreeOptions()
    let hub = try invocation.hub(operands.dropFirst().first)
    try operands[0] == "join"
      ? invocation.join(from: hub) : invocation.end(on: hub, isLeaving: operands[0] == "leave")
  }

  static let shareOnHub: Command = sharing { invocation in
    let arguments = invocation.arguments
    let operands = arguments.operands
    guard operands.count != 2 || !Peer.isURL(operands[0]) else {
      throw arguments.misuse("share needs a role after the user: reader, writer, owner or none")
    }
    let member = operands.count >= 2 ? operands[operands.count - 2] : nil
    if member != nil {
      try arguments.refuse([.inviteRole], because: "a code is for whoever has it")
    }
    if !arguments.has(.inviteRole) {
      try arguments.refuse([.expires], because: "only an invitation expires")
    }
    let word = try (member == nil ? arguments.value(.inviteRole) : operands.last).map {
      try arguments.choice($0, for: "the role", of: ["reader", "writer", "owner", "none"])
    }
    let lifetime = try arguments.duration(.expires)
    let hub = try invocation.hub(operands.count % 2 == 1 ? operands[0] : nil)
    let tree = try invocation.userForAsking(member == nil ? .read : .write).tree(
      named: invocation.treeName)
    guard let word else {
      for member in try runToEnd({ try await tree.members(on: hub) }) {
        try invocation.printer.record(["user": member.user, "role": member.role.rawValue])
      }
      return
    }
    let role = word == "none" ? nil : TreeRole(rawValue: word)
    if let member {
      try runToEnd { try await tree.setRole(role, of: member, on: hub) }
      try invocation.printer.record(["user": member, "role": word])
    } else if let role {
      let code = try runToEnd { try await tree.invite(as: role, expiringIn: lifetime, on: hub) }
      try invocation.printer.text(code, key: "code")
    } else {
      try runToEnd { try await tree.cancelInvitations(on: hub) }
      try invocation.printer.line(["cancelled all invitations"]) { $0.add("code", nil) }
    }
  }
}
