/// What a shell may offer for a value.
package enum Candidates: Sendable {
  case nothing, files
  case words([String])
  /// One of some keys, and then one of its values.
  case keys([(key: String, values: [String])])
}
