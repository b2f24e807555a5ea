/// A migration's SQL, in the parts before and after the line at which the library converts what SQL can't.
package struct MigrationScript {
  private static let marker: Substring = "-- Here the library converts each tree's log."

  package let before: String
  /// The rest, or nil if it has no such line.
  package let after: String?

  package init(_ text: String) {
    let parts = text.split(separator: "\n").split(separator: Self.marker).map {
      $0.joined(separator: "\n")
    }
    before = parts.first ?? ""
    after = parts.dropFirst().first
  }
}
