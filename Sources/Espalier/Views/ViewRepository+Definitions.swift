import EspalierSQLite

/// Reads and writes what views are defined as.
extension ViewRepository {
  func definition(of view: ViewRecord) throws -> ViewDefinition {
    var unknown: EspalierError {
      EspalierError(
        .damaged,
        "the store is damaged: the definition of the view \(quoted(view.name)) is unknown; remove that view"
      )
    }
    var definition = ViewDefinition()
    try connection.each(
      "SELECT sort, descending, decimal_mark FROM tree_view WHERE key = ?", view.space.view
    ) { row in
      definition.sort = ViewDefinition.Sort(parsing: row.string(0))
      definition.isDescending = row.bool(1)
      definition.decimalMark = DecimalMark(rawValue: row.string(2))
      guard row.isNull(0) || definition.sort != nil else { throw unknown }
    }
    try connection.each(
      "SELECT role, data_key, relation, value, decimal_mark FROM view_rule WHERE view = ?",
      view.space.view
    ) { row in
      let test = DataCondition.Relation.all.first { $0.description == row.string(2) }.map {
        DataCondition(
          row.string(1), $0, row.string(3), decimalMark: DecimalMark(rawValue: row.string(4)))
      }
      switch (row.string(0), test) {
      case ("where", let test?): definition.conditions.append(test)
      case ("hide", let test?): definition.hiding.append(test)
      case ("sum", nil): definition.sums.append(row.string(1))
      default: throw unknown
      }
    }
    return definition
  }

  /// Stores a definition, in place of any with that name, and returns the view. Its rows are still to be built.
  func save(_ definition: ViewDefinition, named name: String, of profile: Profile) throws
    -> ViewRecord
  {
    try connection.execute(
      """
      INSERT INTO tree_view (tree, profile, name, edition, sort, descending, decimal_mark)
      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
      ON CONFLICT DO UPDATE SET edition = ?4, sort = ?5, descending = ?6, decimal_mark = ?7
      """, profile.tree, profile.key, name, Int64.random(in: .min ... .max),
      definition.sort?.description, definition.isDescending, definition.decimalMark?.rawValue)
    let view = try NodeRepository.existing(find(name, of: profile))
    try connection.execute("DELETE FROM view_rule WHERE view = ?", view.space.view)
    let rules: [(role: String, key: String, test: DataCondition?)] =
      definition.conditions.map { ("where", $0.key, $0) }
      + definition.hiding.map { ("hide", $0.key, $0) } + definition.sums.map { ("sum", $0, nil) }
    for (number, rule) in rules.enumerated() {
      try connection.execute(
        """
        INSERT INTO view_rule (view, number, role, data_key, relation, value, decimal_mark)
        VALUES (?, ?, ?, ?, ?, ?, ?)
        """, view.space.view, number, rule.role, rule.key, rule.test?.relation.description,
        rule.test?.value, rule.test?.decimalMark?.rawValue)
    }
    return view
  }
}

extension RepositoryProvider {
  /// A user's view, which must be there.
  func view(named name: String, of user: String, treeNamed tree: String) throws -> ViewRecord {
    guard let profile = try profiles.find(user: user, treeNamed: tree),
      let view = try views.find(name, of: profile)
    else { throw EspalierError.noView(name, tree: tree) }
    return view
  }
}
