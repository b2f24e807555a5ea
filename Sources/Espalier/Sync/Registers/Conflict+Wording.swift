extension Conflict {
  /// Who made the edits and when, as a phrase for people, or nil if no author is known.
  public var attribution: String? {
    let verb = kind == .lost ? "written" : kind == .kept ? "removed" : "placed"
    let parts = [(verb, edit), ("replaced", winner)].compactMap { verb, edit in
      edit.map { "\(verb) by \($0.author) at \($0.time)" }
    }
    return parts.isEmpty ? nil : parts.joined(separator: ", ")
  }
}
