/// What a source says about a node besides its text.
package struct SourceTraits: OptionSet, Sendable {
  package let rawValue: UInt8

  package init(rawValue: UInt8) {
    self.rawValue = rawValue
  }

  /// Joins the traits. Every record has a literal, and the default initializer is not specialized.
  package init(arrayLiteral traits: SourceTraits...) {
    rawValue = traits.reduce(0) { $0 | $1.rawValue }
  }

  package init(isExpanded: Bool, isSelected: Bool) {
    rawValue = (isExpanded ? Self.expanded.rawValue : 0) | (isSelected ? Self.selected.rawValue : 0)
  }

  package static let expanded: SourceTraits = SourceTraits(rawValue: 1)
  package static let selected: SourceTraits = SourceTraits(rawValue: 2)
  /// The source says in so many words that it is not selected.
  package static let unselected: SourceTraits = SourceTraits(rawValue: 8)
  package static let lazy: SourceTraits = SourceTraits(rawValue: 4)
  /// The source gives it no id, so that is made from its name.
  package static let idFromNames: SourceTraits = SourceTraits(rawValue: 16)
  /// The id that is made from its name counts the earlier siblings with the same name.
  package static let namesake: SourceTraits = SourceTraits(rawValue: 32)
}
