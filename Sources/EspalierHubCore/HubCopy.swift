import EspalierBase
import EspalierReplication

/// Copies one hub into an empty one, in one commit. The logs are numbered afresh, so each device
/// exchanges everything once more.
package struct HubCopy {
  private static let batchSize: Int = 5_000

  package private(set) var tokens: Int = 0
  package private(set) var users: Int = 0
  package private(set) var marks: Int = 0
  package private(set) var trees: Int = 0

  package init(from source: any HubStorage, to target: any HubStorage) throws {
    let writer = try target.makeWriter()
    try writer.commit {
      guard try !target.hasTokens(), try target.userNames().isEmpty else {
        throw EspalierError(
          .invalidInput, "the hub to copy into has tokens or users already; name an empty one")
      }
      let records = try source.tokens()
      let names = try source.userNames()
      try records.forEach(writer.add)
      try source.revocations().forEach(writer.add)
      try source.endings().forEach(writer.add)
      tokens = records.count
      users = Set((names + records.map(\.user)).map { ExactText($0) }).count
      for user in names {
        marks += try source.read(user: user) { try Self.copy($0, of: user, to: writer) }
        try source.read(treesOf: user) { owned in
          for tree in try owned.trees() {
            try writer.attempt(treesOf: user) { try Self.copy(tree, to: $0) }
            trees += 1
          }
        }
      }
    }
  }

  private static func copy(_ log: any MarkLog, of user: String, to writer: any HubWriter) throws
    -> Int
  {
    var count = 0
    try log.forEachBatch(limit: batchSize) { batch in
      _ = try writer.attempt(user: user) { try $0.merge(batch) }
      count += batch.count
    }
    return count
  }

  private static func copy(_ tree: any HubTree, to owned: any OwnedTrees) throws {
    let base = try tree.manifest()
    let copy = try owned.beginUpload(named: tree.name, base: base, instance: tree.instance)
    for number in base.ends.indices {
      try copy.add(chunk: tree.chunk(number), number: number)
    }
    try owned.complete(copy)
    for member in try tree.roles() { try copy.set(tree.grant(of: member.user), of: member.user) }
    try tree.invitations().forEach(copy.save)
    _ = try copy.reviseRoles()
    try tree.forEachBatch(limit: batchSize) { changes in
      var relay = RelayMerge(into: copy)
      try relay.merge(EntryGroups(changes))
    }
  }
}
