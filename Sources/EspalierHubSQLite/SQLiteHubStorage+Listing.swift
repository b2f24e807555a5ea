import Espalier
import EspalierHubCore
import EspalierSQLite

/// The reads that go across owners.
extension SQLiteHubStorage {
  package func digests(of users: [String]) throws -> [ListingDigest] {
    try database.readUpgraded { try users.map($0.connection.digest(of:)) }
  }

  package func listing(of user: String, since revision: Int64) throws -> (
    entries: [ListedTree], digest: ListingDigest
  ) {
    try database.readUpgraded { transaction in
      let connection = transaction.connection
      let trees = try connection.all(
        """
        SELECT owner, name, revision, 'owner' FROM tree_log WHERE owner = ?1 AND revision > ?2 AND is_whole
        UNION ALL
        SELECT owner, name, tree_log.revision, role FROM tree_member CROSS JOIN tree_log ON key = log
        WHERE user = ?1 AND owner <> '' AND tree_log.revision > ?2
        """, user, revision
      ) { row in
        let address = TreeAddress(owner: row.string(0), name: row.string(1))
        let log = try transaction.treeLogs(of: address.owner.text).find(address.name.text)
        var entry = ListedTree(tree: address.name(for: user), revision: row.int64(2))
        entry.instance = log?.instance
        entry.cursor = try log?.end().description
        entry.role = TreeRole(rawValue: row.string(3))
        entry.rolesRevision = log?.rolesRevision
        entry.title = try log?.title()
        return entry
      }
      let endings = try connection.all(
        "SELECT account, id, revision, cause, stamp FROM ending WHERE account = ? AND revision > ?",
        hashOfName(user), revision, decode: Ending.init)
      return (trees + endings.map(\.listed), try connection.digest(of: user))
    }
  }

  package func endings() throws -> [Ending] {
    try database.readUpgraded {
      try $0.connection.all(
        "SELECT account, id, revision, cause, stamp FROM ending", decode: Ending.init)
    }
  }

  package func users(withMarksIn tree: String) throws -> [String] {
    try database.read {
      try $0.connection.all(
        """
        SELECT user.name FROM tree CROSS JOIN profile ON profile.tree = tree.key
        CROSS JOIN user ON user.key = profile.user WHERE tree.name = ?
        """, tree
      ) { $0.string(0) }
    }
  }

  package func address(ofInvitation hash: String) throws -> TreeAddress? {
    try database.readUpgraded {
      try $0.connection.first(
        "SELECT owner, name FROM invitation CROSS JOIN tree_log ON key = log WHERE hash = ?", hash
      ) { TreeAddress(owner: $0.string(0), name: $0.string(1)) }
    }
  }
}

extension Connection {
  fileprivate func digest(of user: String) throws -> ListingDigest {
    try first(
      """
      SELECT sum(count), sum(sum) FROM (
        SELECT count(*) AS count, sum(revision & ?3) AS sum FROM tree_log WHERE owner = ?1 AND is_whole
        UNION ALL
        SELECT count(*), sum(tree_log.revision & ?3) FROM tree_member CROSS JOIN tree_log ON key = log
        WHERE user = ?1 AND owner <> ''
        UNION ALL
        SELECT count(*), sum(revision & ?3) FROM ending WHERE account = ?2)
      """, user, hashOfName(user), ListingDigest.mask
    ) { ListingDigest(count: $0.int64(0), sum: $0.int64(1)) } ?? ListingDigest()
  }
}

extension Ending {
  fileprivate init(_ row: Statement) {
    self.init(
      account: row.string(0), id: row.string(1), revision: row.int64(2), cause: row.string(3),
      stamp: row.int64(4))
  }
}
