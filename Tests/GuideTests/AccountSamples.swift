import Espalier
import EspalierHTTP
import EspalierKit
import Foundation

// These need a hub, so they are only compiled. The example in docs/examples/Documents makes the same calls on one.

struct DocumentList: View {
  let model: SyncModel
  let hub: HubClient

  var body: some View {
    Text(model.unsentSteps == 0 ? "Saved" : "\(model.unsentSteps) changes to send")
    List(model.trees, id: \.name) { tree in
      Text(tree.title ?? "Untitled")
    }
    List(model.offeredTrees, id: \.name) { offer in
      Button("Download \(offer.title ?? "Untitled")") {
        Task { try await model.user.tree(named: offer.name).join(from: hub) }
      }
    }
    Button("Try now") { Task { await model.syncNow() } }
  }
}

@MainActor func keepDocuments(_ ana: UserStore, _ bo: UserStore, hub: HubClient, bosHub: HubClient)
  async throws
  -> [TreeStatus]
{
  let model = SyncModel(ana, with: hub)

  let tree = ana.tree(named: UUID().uuidString)
  try tree.setTitle("Plans")
  try tree.startSyncing()

  await model.syncNow()
  let code = try await tree.invite(as: .writer, on: hub)

  // On Bo's device
  let shared = try await bo.accept(invitation: code, on: bosHub)
  try await shared.join(from: bosHub)

  try await shared.leave(on: bosHub)
  try await tree.delete(on: hub)

  await model.syncNow()
  let isSafe = model.state == .upToDate && model.unsentSteps == 0
  await model.stop()
  try await hub.revokeToken()

  let unsent = try ana.treeStatuses().filter { $0.unsentSteps > 0 }
  return isSafe ? [] : unsent
}
