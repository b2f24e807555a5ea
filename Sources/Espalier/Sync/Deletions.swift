import EspalierSQLite

/// The trees and accounts that a hub's users have deleted or left, which a restore must not bring back.
///
/// What its operator has removed is not among them, so that a backup can mend a mistake there.
struct Deletions {
  private let endings: [(account: String, id: String, revision: Int64, cause: String, stamp: Int64)]
  /// The times of the revocations that are about whole users, by hash.
  private let times: [String: Int64]

  init(on connection: Connection) throws {
    guard try connection.hasThirdFormat() else {
      endings = []
      times = [:]
      return
    }
    endings = try connection.all(
      "SELECT account, id, revision, cause, stamp FROM ending WHERE cause <> ?",
      EndingCause.removed.rawValue
    ) { ($0.string(0), $0.string(1), $0.int64(2), $0.string(3), $0.int64(4)) }
    let rows = try connection.all("SELECT hash, time FROM revocation WHERE is_user") {
      ($0.string(0), $0.int64(1))
    }
    times = Dictionary(rows, uniquingKeysWith: max)
  }

  var isEmpty: Bool { endings.isEmpty && times.isEmpty }

  /// Does them again in an earlier copy of the hub's store.
  func redo(in transaction: Transaction) throws {
    let connection = transaction.connection
    let earlier = try Deletions(on: connection)
    let ended = Set(endings.map { $0.account + $0.id })
    let trees = try connection.all(
      "SELECT owner, name, instance FROM tree_log WHERE owner <> '' AND is_whole"
    ) {
      (address: TreeAddress(owner: $0.string(0), name: $0.string(1)), instance: $0.string(2))
    }
    for (address, instance) in trees {
      let owner = address.owner.text
      let members =
        try transaction.treeLogs(of: owner).find(address.name.text)?.members().map(\.user) ?? []
      for user in [owner] + members
      where ended.contains(
        hashOfName(user) + ListedTree.endingID(of: address.name(for: user), instance: instance))
      {
        _ = try StoredMarkLog(user: user, in: transaction).removeTree(
          named: address.name(for: user))
        if user.isExactly(owner) {
          _ = try transaction.treeLogs().removeFromHub(address.description)
        }
      }
    }
    for user in try connection.all("SELECT name FROM user", decode: { $0.string(0) }) {
      let hash = hashOfDeletion(by: user)
      if times[hash] ?? .min > earlier.times[hash] ?? .min {
        _ = try transaction.removeUser(named: user)
      }
    }
    for (account, id, revision, cause, stamp) in endings {
      try connection.execute(
        "INSERT OR REPLACE INTO ending (account, id, revision, cause, stamp) VALUES (?, ?, ?, ?, ?)",
        account, id, revision, cause, stamp)
    }
  }
}
