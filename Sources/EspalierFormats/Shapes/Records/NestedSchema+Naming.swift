import Espalier

/// Chooses the keys of names and ids.
extension NestedSchema {
  mutating func findLevelName(in level: ArraySlice<Value>) {
    let members = level.map(shape.members)
    guard
      !members.joined().contains(where: {
        shape.isName($0) || $0.role.nameRank > 0
          || ($0.kind == .object && $0.items.contains(where: shape.isName))
      })
    else { return }
    let words = members.map { members in
      Set(
        members.filter { $0.kind == .string && $0.role.idRank == 0 && !$0.role.isParent }
          .compactMap(\.key))
    }
    let shared = words.reduce(words.first ?? []) { $0.intersection($1) }.subtracting(levelNames)
    guard shared.count == 1, levelNames.count < 64 else { return }
    // A key such as `type` has few values.
    let values = members.joined().filter { $0.key == shared.first }.map(\.text)
    if Set(values.map(\.text)).count * 3 > values.count * 2 { levelNames = shared + levelNames }
  }

  /// Chooses the key of the ids. One called `id` may repeat, but another must tell all the records apart.
  func chooseID() -> Document.Key? {
    let candidates = keys.keys.filter { key in
      let role = document.role(of: key)
      let texts = keys[key]?.texts ?? 0
      let isOptionValue =
        document.keys[key].equals("value")
        && keys.keys.contains { document.keys[$0].equals("label") }
      return role.idRank > 2 ? texts > 0 : (role.isOwnID || isOptionValue) && texts == records.count
    }
    return candidates.sorted {
      (document.role(of: $0).idRank, $1) > (document.role(of: $1).idRank, $0)
    }.prefix(8).first { document.role(of: $0).idRank > 2 || isDistinct($0) }
  }

  func chooseLastingID() -> Document.Key? {
    keys.keys.sorted().first { key in
      id != nil && key != id && keys[key]?.texts == records.count
        && ["guid", "uuid"].contains(FieldName(document.keys[key].text).key) && isDistinct(key)
    }
  }

  private func isDistinct(_ key: Document.Key) -> Bool {
    let seen = Interner()
    return records.allSatisfy { record in
      shape.members(of: record).first { $0.key == key }.map {
        !$0.text.isEmpty && seen.intern($0.text).isNew
      } == true
    }
  }

  /// Chooses the keys of the names, best first. Further ones are for the records that lack the first.
  func chooseNames() throws -> [Document.Key] {
    func rank(_ key: Document.Key) -> Int { document.role(of: key).nameRank }
    func texts(_ key: Document.Key) -> Int { keys[key]?.texts ?? 0 }
    let ranked = keys.keys.filter {
      texts($0) > 0 && rank($0) > 0 && $0 != shape.statedName
    }
    .sorted { (rank($0), $1) > (rank($1), $0) }
    var names = shape.statedName.map { [$0] } ?? []
    if names.isEmpty, ranked.allSatisfy({ rank($0) <= 2 }),
      let idName = id.map({ FieldName(document.keys[$0].text) })
    {
      names = ranked.prefix(16).filter { FieldName(document.keys[$0].text).isNamed(by: idName) }
    }
    if names.isEmpty, let best = ranked.first {
      let isJob =
        document.keys[best].equals("title")
        && ranked.contains { document.role(of: $0).isPersonalName }
      let rivals = ranked.filter { rank($0) == rank(best) }.map(texts).reduce(0, +)
      guard !isJob, rank(best) > 2 || rivals <= records.count else { throw unsureOfName() }
    }
    for key in ranked.prefix(16)
    where names.map(texts).reduce(0, +) < records.count && !names.contains(key)
      && (rank(key) > 1 || names.isEmpty)
    {
      names.append(key)
    }
    return names + levelNames.filter { $0 != id }
  }

  /// The keys with text in most records, those that suit names first.
  var likelyNames: [Document.Key] {
    func rank(_ key: Document.Key) -> (Int, Int, Int) {
      let role = document.role(of: key)
      let hint = role.isPersonalName ? 100 : FieldName(document.keys[key].text).hintsAtName ? 1 : 0
      return (role.nameRank + hint, role.idRank == 0 && !role.isParent ? 1 : 0, -key)
    }
    return keys.keys.filter { keys[$0]?.texts ?? 0 > recordCount / 2 }.sorted {
      rank($0) > rank($1)
    }
  }

  /// Asks for the key of the names. A key may be one object further in, as in `name.en`.
  func unsureOfName(preferring first: [Document.Key] = []) -> EspalierError {
    let inner = nameless.prefix(1).flatMap(\.items).filter { $0.kind == .object }.flatMap { outer in
      outer.items.filter { $0.kind == .string }.prefix(3).map {
        "\(outer.keyText.text).\($0.keyText.text)"
      }
    }
    return EspalierError.question(
      "cannot tell which key holds the name (the keys are "
        + keys.keys.sorted().prefix(30).map(title).joined(separator: ", ") + ")",
      [
        .choose(
          .nameColumn,
          among: texts(of: first) + inner.prefix(3)
            + texts(of: likelyNames.filter { !first.contains($0) }).prefix(4))
      ])
  }
}
