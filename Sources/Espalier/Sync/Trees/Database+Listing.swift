/// A store's listing. It has only the trees that a request names, and no titles, since the server in front of a store
/// checks only the requests that are about one tree.
extension Database {
  /// Answers a wait with the end of the user's marks, and where the named trees stand.
  func listing(for request: TreeRequest) throws -> TreeResponse {
    var response = TreeResponse(to: request)
    response.cursor = try withMarkLog(of: request.user) { try $0.end().description }
    guard let names = request.names else {
      if request.digest != nil { response.needsNames = true }
      return response
    }
    let entries = try names.compactMap(listedTree)
    response.trees = entries
    response.digest = entries.reduce(into: ListingDigest()) { $0.add($1) }.description
    return response
  }

  private func listedTree(named name: String) throws -> ListedTree? {
    try withReplica(of: name, for: .reading) { replica in
      guard let replica else { return nil }
      let end = try replica.end()
      var entry = ListedTree(tree: name, revision: (end.run &+ end.sequence) & ListingDigest.mask)
      // A log that has yet to be settled will end elsewhere once it is asked for.
      entry.cursor = try replica.settler.isWaiting ? nil : end.description
      return entry
    }
  }
}
