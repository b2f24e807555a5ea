/// Suggests what a mistyped word was meant to be.
enum Spelling {
  /// A clause for the end of a message, or nothing if no word is near.
  static func hint(for word: String, among known: [String]) -> String {
    let scored: [(word: String, edits: Int)] = known.map {
      ($0, Array($0.utf8).difference(from: Array(word.lowercased().utf8.prefix(40))).count)
    }
    guard let best = scored.min(by: { $0.edits < $1.edits }), best.edits <= 2 else { return "" }
    return " (did you mean \(best.word)?)"
  }
}
