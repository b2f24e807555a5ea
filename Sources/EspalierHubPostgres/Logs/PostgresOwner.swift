#if Hub
  import EspalierBase
  import EspalierHubCore
  import EspalierReplication

  /// One owner's trees, for the length of a read or an attempt.
  final class PostgresOwner: OwnedTrees {
    let connection: PostgresConnection
    let run: Int64
    private let owner: String

    init(_ owner: String, on connection: PostgresConnection, run: Int64 = 0) {
      self.owner = owner
      self.connection = connection
      self.run = run
    }

    func tree(named name: String) throws -> (any HubTree)? {
      try find(whole: true, at: Key(owner, name)).first
    }

    func trees() throws -> [any HubTree] { try find(whole: true) }

    func usage(beside key: Int64?) throws -> (count: Int, size: LogSize) {
      let row = try connection.run(
        """
        SELECT count(*), sum(text_bytes)::bigint, sum(log_bytes)::bigint FROM espalier.tree
        WHERE owner = $1 AND is_whole AND key IS DISTINCT FROM $2
        """, Key(owner), key)[0]
      return (Int(row.int64(0)), LogSize(text: Int(row.int64(1)), total: Int(row.int64(2))))
    }

    func uploads() throws -> [any HubTree] { try find(whole: false) }

    func beginUpload(named name: String, base: BaseManifest, instance: String) throws -> any HubTree
    {
      let rows = try connection.run(
        """
        INSERT INTO espalier.tree (owner, address, name, origin, instance) VALUES ($1, $2, $3, $4, $5)
        RETURNING log, salt, run, last_sequence, key, name, origin, text_bytes, log_bytes, base_nodes, newest_stamp,
          instance, roles_revision
        """, Key(owner), Key(owner, name), name, PlainText(base.origin), PlainText(instance))
      let tree = PostgresTree(rows[0], of: self)
      try connection.queue(
        """
        INSERT INTO espalier.chunk (tree, number, end_rank)
        SELECT $1, position - 1, rank FROM unnest($2) WITH ORDINALITY AS listed (rank, position)
        """, tree.key, base.ends.map { Int64($0) })
      return tree
    }

    func complete(_ upload: any HubTree) throws {
      for other in try trees(named: upload.name) where other.key != upload.key { try remove(other) }
      try connection.queue("UPDATE espalier.tree SET is_whole = true WHERE key = $1", upload.key)
      try upload.save()
    }

    func remove(_ tree: any HubTree) throws {
      try connection.queue(
        """
        WITH gone AS (DELETE FROM espalier.tree WHERE key = $1 RETURNING log)
        DELETE FROM espalier.run WHERE log = (SELECT log FROM gone)
        """, tree.key)
    }

    func removeMarks(in trees: [(user: String, name: String)], where isForgotten: (NodeID) -> Bool)
      throws -> Set<ExactText>
    {
      let profiles = trees.map { Key($0.user, $0.name) }
      let marks = try connection.run(
        "SELECT profile, slot, node FROM espalier.mark WHERE profile = ANY ($1) AND node <> ''",
        profiles
      ).filter { isForgotten(NodeID($0.string(2))) }
      guard !marks.isEmpty else { return [] }
      try connection.queue(
        """
        DELETE FROM espalier.mark USING unnest($1, $2) AS gone (profile, slot)
        WHERE mark.profile = gone.profile AND mark.flag IN (0, 1) AND mark.slot = gone.slot
        """, marks.map { $0.key(0) }, marks.map { $0.key(1) })
      let changed = Set(marks.map { $0.key(0) })
      return Set(
        zip(profiles, trees).filter { changed.contains($0.0) }.map { ExactText($0.1.user) })

    }

    func knows(user: String) throws -> Bool {
      try !connection.run(
        """
        SELECT WHERE EXISTS (SELECT FROM espalier.token WHERE account = $1)
          OR EXISTS (SELECT FROM espalier.profile WHERE account = $2)
          OR EXISTS (SELECT FROM espalier.tree WHERE owner = $2)
          OR EXISTS (SELECT FROM espalier.member WHERE account = $2)
        """, user, Key(user)
      ).isEmpty
    }

    func hasEnding(_ id: String, of user: String) throws -> Bool {
      try !connection.run(
        "SELECT FROM espalier.ending WHERE account = $1 AND id = $2", PlainText(hashOfName(user)),
        PlainText(id)
      ).isEmpty
    }

    func removeEnding(_ id: String, of user: String) throws {
      try connection.queue(
        "DELETE FROM espalier.ending WHERE account = $1 AND id = $2", PlainText(hashOfName(user)),
        PlainText(id))
    }

    private func trees(named name: String) throws -> [PostgresTree] {
      try [true, false].flatMap { try find(whole: $0, at: Key(owner, name)) }
    }

    /// Finds the owner's whole trees, by name, or the uploads, oldest first.
    private func find(whole isWhole: Bool, at address: Key? = nil) throws -> [PostgresTree] {
      try connection.run(
        """
        SELECT log, salt, run, last_sequence, key, name, origin, text_bytes, log_bytes, base_nodes, newest_stamp,
          instance, roles_revision
        FROM espalier.tree
        WHERE owner = $1 AND is_whole = ($2 = 1) AND ($3 ISNULL OR address = $3)
        ORDER BY CASE WHEN is_whole THEN name END, key
        """, Key(owner), Int64(isWhole ? 1 : 0), address
      ).map { PostgresTree($0, of: self) }
    }
  }
#endif
