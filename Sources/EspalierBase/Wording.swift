/// The text in quotes, cut short enough for a message.
package func quoted(_ text: some CustomStringConvertible) -> String {
  let scalars = text.description.unicodeScalars
  let longest = 80
  let shown = String(String.UnicodeScalarView(scalars.prefix(longest)))
  return "\"\(shown)\(scalars.dropFirst(longest).isEmpty ? "" : "…")\""
}

/// A number with its noun, such as "1 row" or "2 rows".
package func counted(_ count: Int, _ noun: String) -> String {
  "\(count) \(noun)\(count == 1 ? "" : "s")"
}

/// The first few of some texts, each in quotes.
package func listed(_ texts: [String]) -> String {
  let shown = texts.prefix(3).map { quoted($0) }.joined(separator: ", ")
  return texts.count > 3 ? "\(shown) and \(texts.count - 3) more" : shown
}
