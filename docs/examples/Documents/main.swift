// An app with accounts and documents, on a hub that trusts the app's own sign-in. It prints what the list of
// documents would show on three devices. Scripts/run-examples starts the hub.
import Espalier
import EspalierHTTP
import EspalierKit
import Foundation

/// Stands for the app's sign-in library, which gives a token that is still good.
struct Session {
  let person: String

  func freshToken() async throws -> String {
    let folder = ProcessInfo.processInfo.environment["TOKEN_FOLDER"] ?? "."
    return try String(contentsOfFile: "\(folder)/\(person).jwt", encoding: .utf8)
  }
}

/// The app on one device, with one person signed in.
@available(macOS 14, *)
@MainActor final class Library {
  let hub: HubClient
  let me: UserStore
  let model: SyncModel

  init(url: URL, session: Session, store: Store) async throws {
    let hub = try HubClient(url: url) { try await session.freshToken() }
    let me = try await store.user(named: hub.account().user)
    model = SyncModel(me, with: hub)
    self.hub = hub
    self.me = me
  }

  func newDocument(named name: String, titled title: String) throws -> UserTree {
    let tree = me.tree(named: name)
    try tree.setTitle(title)
    try tree.startSyncing()
    return tree
  }

  func show(_ heading: String) async {
    await model.syncNow()
    print("\(heading): \(model.state), \(model.unsentSteps) unsent")
    for tree in model.trees {
      print(
        "  \(tree.title ?? tree.name) (\(tree.isKeptCopy ? "your copy" : tree.role?.rawValue ?? "new"))"
      )
    }
    for offer in model.offeredTrees { print("  \(offer.title ?? offer.name) (to download)") }
  }
}

if #available(macOS 14, *),
  let url = URL(string: ProcessInfo.processInfo.environment["HUB_URL"] ?? "http://127.0.0.1:7420")
{
  let laptop = try await Library(url: url, session: Session(person: "ana"), store: .temporary())
  let plans = try laptop.newDocument(named: "d1", titled: "Plans")
  try plans.edit { try $0.add("Prune the pears") }
  _ = try laptop.newDocument(named: "d2", titled: "Diary")
  await laptop.show("Ana's laptop")

  let phone = try await Library(url: url, session: Session(person: "ana"), store: .temporary())
  await phone.show("Her new phone")
  try await phone.me.joinAll(from: phone.hub)
  await phone.show("After downloading all")

  let code = try await plans.invite(as: .writer, on: laptop.hub)
  let tablet = try await Library(url: url, session: Session(person: "bo"), store: .temporary())
  let shared = try await tablet.me.accept(invitation: code, on: tablet.hub)
  try await shared.join(from: tablet.hub)
  try shared.setTitle("Plans for spring")
  await tablet.show("Bo's tablet, invited")
  await laptop.show("Ana's laptop")

  // Bo goes on working offline, while Ana deletes the document.
  await tablet.model.stop()
  try shared.edit { try $0.add("Order stakes") }
  try await plans.delete(on: laptop.hub)
  await phone.show("Her phone, after she has deleted one")
  await tablet.show("Bo's tablet, back online")

  await laptop.model.stop()
  try await laptop.hub.deleteAccount()
  await phone.model.stop()
  await tablet.model.stop()
  print("Ana has deleted her account")
}
