// A file browser over a folder that changes behind its back. It prints what a view would show.
import Espalier
import EspalierKit
import Foundation

struct Entry: Codable {
  let isFolder: Bool
}

/// Its ids are paths within its folder, which are the same in every install and on every device.
struct FolderProvider: ChildProvider {
  let folder: URL

  func children(for request: ChildRequest) async throws -> ChildPage {
    let prefix = request.parentID.map { "\($0)/" } ?? ""
    let names = try FileManager.default.contentsOfDirectory(
      atPath: folder.appending(path: prefix).path)
    return ChildPage(
      children: try names.sorted().map { name in
        let type = try FileManager.default.attributesOfItem(
          atPath: folder.appending(path: prefix + name).path)[.type]
        let entry = Entry(isFolder: type as? FileAttributeType == .typeDirectory)
        return try ChildPage.Child(
          id: NodeID(prefix + name), name: name, encoding: entry, isLazy: entry.isFolder)
      })
  }
}

@available(macOS 14, *)
@MainActor func show(_ title: String, _ model: OutlineModel) async {
  // A view is redrawn whenever the rows change, and drawing them may start further loads.
  var rows: [Row]
  repeat {
    rows = Array(model.rows)
    await model.settle()
  } while rows != Array(model.rows)
  print("\(title):")
  for row in rows {
    let arrow = row.isLeaf ? " " : row.isExpanded ? "▾" : "▸"
    print(
      String(repeating: "  ", count: row.level)
        + "\(arrow) \(row.name)\(row.loadState == .failed ? " (failed)" : "")")
  }
}

let files: FileManager = .default
let home: URL = files.temporaryDirectory.appending(path: "browser-\(UUID())")
for folder in ["Inbox", "Notes/Drafts", "Trash"] {
  try files.createDirectory(at: home.appending(path: folder), withIntermediateDirectories: true)
}
for file in ["Inbox/plan.txt", "Notes/Drafts/pears.txt"] {
  try Data().write(to: home.appending(path: file))
}

if #available(macOS 14, *) {
  let store = try Store.temporary()
  let tree = store.user(named: "me").tree(
    childProvider: FolderProvider(folder: home), loadsTopNodes: true)
  let model = try OutlineModel(tree) { (try? $0.decodedData(as: Entry.self))?.isFolder == true }
  await show("At first", model)

  model.perform { try $0.expandAll() }
  await show("With everything open", model)

  try files.moveItem(
    at: home.appending(path: "Inbox/plan.txt"), to: home.appending(path: "Trash/plan.txt"))
  await model.reload(recursively: true)
  model.toggle("Inbox")
  await show("After a file has moved, and its empty folder was closed", model)

  try files.removeItem(at: home.appending(path: "Notes"))
  await model.reload("Notes")
  await show("A folder that can't be listed keeps its rows", model)

  try store.suspend()
  model.toggle("Trash")
  try store.resume()
  await model.reload()
  await show("After a time in the background, and a reload", model)
}
try files.removeItem(at: home)
