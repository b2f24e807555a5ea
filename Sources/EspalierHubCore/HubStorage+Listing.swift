import EspalierReplication

extension HubStorage {
  /// Answers a wait with the end of the user's marks, and with what has changed in their listing.
  package func answer(wait request: TreeRequest, end: String) throws
    -> TreeResponse
  {
    var response = TreeResponse(unchangedSince: request, end: end)
    guard request.digest != nil else { return response }
    let listing = try listing(of: request.user, since: request.since ?? -1)
    let entries = listing.entries.sorted { $0.revision < $1.revision }
    var page: [ListedTree] = []
    var bytes = 0
    // The next page starts past a revision, so entries that share one stay together.
    for entry in entries
    where bytes < SyncFormat.batchBytes || entry.revision == page.last?.revision {
      page.append(entry)
      bytes += entry.bytes
    }
    response.trees = page
    response.more = page.count < entries.count
    response.digest = listing.digest.description
    return response
  }
}

extension TreeResponse {
  /// The answer to a wait whose sender has the whole listing.
  package init(unchangedSince request: TreeRequest, end: String) {
    self.init(to: request)
    cursor = end
    digest = request.digest
  }
}
