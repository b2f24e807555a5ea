/// Something that a program can do about an error. Later versions may add cases.
///
/// ```swift
/// do {
///   try store.removeTree(named: "notes")
/// } catch let error as EspalierError where error.remedies.contains(.force) {
///   if confirm(error.description) { try store.removeTree(named: "notes", force: true) }
/// }
/// ```
public enum Remedy: Hashable, Sendable {
  /// The property of this name of `SourceReader`, or for the last three, of `TreeWriter`. Later versions
  /// may add cases.
  public enum Option: Hashable, Sendable, CaseIterable {
    case format, encoding, separator, sheetName, hasNoHeader, wrapperKey, childrenKeys
    case idColumn, parentColumn, nameColumn, pathColumn, levelColumns, codeColumn
    case leftColumn, rightColumn, isFlat, ignoresIDs, usesHeadings
    case headerLine, firstLine, levelNumberColumn, indentedColumn, groupParents, codeParts
    case recordTags, fieldTag, ignoresHeadings, orphans, totals, repeats
    case root, maxDepth, part
  }

  /// Go ahead and accept the loss, with the call's `force`.
  case force
  /// Create the store, with `Store.Options.createsIfMissing`, or open another.
  case createStore
  /// Look for damage, with `Store.check()`.
  case checkStore
  /// Mend the store that the description names, with `Store.repair()`.
  case repairStore
  /// Take a name from `Store.treeNames()` or `Store.userNames()`.
  case listNames
  /// Choose another expansion policy or selection mode, in the outline's `settings`.
  case changeSettings
  /// Remove what is under the node too, with `recursively`.
  case removeRecursively
  /// Replace the tree's nodes or add to them, with `ImportOptions.mode`, or import into another tree.
  case chooseImportMode

  /// Fetch the peer's tree, with `join`.
  case join
  /// Fetch the peer's tree and drop what is here, with `join` and `JoinMode.replace`.
  case joinReplacing
  /// Fetch the peer's tree and keep the nodes that it never had, with `join` and `JoinMode.merge`.
  case joinMerging
  /// Sync this tree's nodes, with `startSyncing`.
  case startSyncing
  /// Have the peer sync the tree, with `startSyncing` there, if it is a store.
  case startSyncingAtPeer
  /// Make another user's synced tree this user's, with `startSyncing` and `force`.
  case takeOver
  /// Keep the tree on this device alone, with `stopSyncing`.
  case stopSyncing
  /// Remove the tree from this store alone.
  case removeTree

  /// Let the person in with a code, from `invite`.
  case invite
  /// Write the file of changes again, with `ChangeFile.write`.
  case writeChanges

  /// Send the token without TLS, with `HubClient.Options.allowsPlainHTTP`.
  case allowPlainHTTP
  /// Trust a private authority, with `HubClient.Options.certificateAuthorities`.
  case giveCertificateAuthorities
  /// Act as the user whose token it is, with `Store.user(named:)`.
  case actAsTokenUser
  /// Get a new token from the hub's operator, and give it to a new `HubClient`.
  case createToken
  /// Make the folder a sync folder, on one device only.
  case createFolder
  /// Give the key of an encrypted folder.
  case giveKey

  /// Make room on the hub, with `collapseAll()` and `deselectAll()` on an outline, or have its operator
  /// raise the limit.
  case makeRoom

  /// Read numbers like 1,234.50, with `DecimalMark.point`.
  case useDecimalPoint
  /// Read numbers like 1.234,50, with `DecimalMark.comma`.
  case useDecimalComma
  /// Take a branch's number to include what is under it, with `NodeSum.BranchNumbers.subtotals`.
  case useSubtotals
  /// Add a branch's number to what is under it, with `NodeSum.BranchNumbers.own`.
  case useOwnNumbers

  /// Make top nodes of those that lack their parent, with `SourceReader.OrphanPolicy.adopt` or a
  /// builder's `adoptingOrphans`.
  case adoptOrphans
  /// Add the missing parents, with `SourceReader.OrphanPolicy.addParents`.
  case addParents
  /// Read an outline or a plain list, with `SourceFormat.indentedText`.
  case readAsOutline
  /// Let a quoted cell hold what looks like rows, with `SourceFormat.csv` and a tab as the `separator`.
  case readAsCSVWithTabs
  /// Set an option. Any suggested value is one text, or the items of a list.
  case set(Option, to: [String] = [])
  /// Set an option, for which these are candidates. A format goes by its `description`.
  case choose(Option, among: [String])
  /// Pick one of the ways to read a source, from `SourceReader.candidates`, or take the likeliest, with `guesses`.
  case chooseReading
  /// Put all of these options back to their defaults.
  case leaveOut([Option])
  /// Read with `SourceReader.withLibraries()`, from the product `EspalierReaders` with the trait `Readers`.
  case addReaders
}
