#if Hub
  import EspalierReplication

  /// Converts the trees of a hub of release 1.1, in the middle of its upgrade, when it has both the old tables and
  /// the new.
  struct ReleasedTrees {
    let connection: PostgresConnection

    func convert() throws {
      // An upload that was cut off starts again.
      try connection.queue("DELETE FROM espalier.tree WHERE NOT is_whole")
      let owner = PostgresOwner("", on: connection, run: .random(in: 1..<1 << 62))
      let rows = try connection.run(
        """
        SELECT log, salt, 0, 0, key, name, origin, 0, 0, 0, 0, instance, 0,
          (SELECT count(*) FROM espalier.chunk WHERE tree = key)
        FROM espalier.tree ORDER BY key
        """)
      for row in rows {
        let tree = PostgresTree(row, of: owner)
        if try !convert(tree, chunkCount: Int(row.int64(13))) { try owner.remove(tree) }
      }
    }

    private func convert(_ tree: PostgresTree, chunkCount: Int) throws -> Bool {
      let released = ReleasedHubTree(
        chunkCount: chunkCount,
        chunk: { number in
          try connection.run(
            "SELECT text FROM espalier.chunk WHERE tree = $1 AND number = $2", tree.key,
            Int64(number)
          )
          .first?.string(0) ?? ""
        }, forEachChange: { try forEachChange(of: tree.key, $0) })
      return try released.convert(into: tree) { ends in
        try connection.queue(
          "UPDATE espalier.chunk SET end_rank = ($2)[number + 1] WHERE tree = $1", tree.key,
          ends.map { Int64($0) })
      }
    }

    private func forEachChange(of tree: Int64, _ body: (ReleasedChange) throws -> Void) throws {
      var sequence: Int64 = 0
      while true {
        let rows = try connection.run(
          """
          SELECT sequence, node, field, value, order_key, stamp, stamps FROM espalier.tree_change
          WHERE tree = $1 AND sequence > $2 ORDER BY sequence LIMIT 256
          """, tree, sequence)
        guard let last = rows.last else { return }
        sequence = last.int64(0)
        for row in rows {
          try body(
            ReleasedChange(
              node: row.string(1), field: row.string(2), value: row.optionalString(3),
              order: row.integers(4),
              stamp: row.int64(5), stamps: row.integers(6)))
        }
      }
    }
  }
#endif
