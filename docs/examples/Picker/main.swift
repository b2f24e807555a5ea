// A picker over a remote tree of a million places, of which it loads a handful. It prints what a view
// would show, and what it would send to its server.
import Espalier
import EspalierKit
import Foundation

/// Stands for a server, which lists 100 regions of 100 towns of 100 streets, 30 at a time.
struct Gazetteer: ChildProvider {
  func children(for request: ChildRequest) async throws -> ChildPage {
    let start = request.pageToken.flatMap { Int($0) } ?? 1
    let level = request.parent.level
    let end = min(start + 30, 101)
    let children = (start..<end).map { number in
      ChildPage.Child(
        id: "\(request.parentID.map { "\($0)." } ?? "")\(number)",
        name: "\(["Region", "Town", "Street"][level]) \(number)", isLazy: level < 2)
    }
    return ChildPage(children: children, nextPageToken: end > 100 ? nil : String(end))
  }
}

@available(macOS 14, *)
@MainActor func show(_ title: String, _ model: OutlineModel) async {
  await model.settle()
  print("\(title):")
  for row in model.rows.prefix(5) {
    let box = row.check == .on ? "x" : row.check == .mixed ? "-" : " "
    print(String(repeating: "  ", count: row.level) + "[\(box)] \(row.name)")
  }
}

if #available(macOS 14, *) {
  let laptop = try Store.temporary().user(named: "ana")
  let phone = try Store.temporary().user(named: "ana")
  let trees = [laptop, phone].map {
    $0.tree(named: "places", childProvider: Gazetteer(), loadsTopNodes: true)
  }
  // Each device keeps what is open to itself.
  for tree in trees { try tree.setSyncedFlags(.selected) }

  let onLaptop = try OutlineModel(trees[0])
  await onLaptop.settle()
  onLaptop[isChecked: "1"] = true
  onLaptop[isChecked: "2"] = true
  onLaptop[isExpanded: "2"] = true
  await onLaptop.reload("2")
  onLaptop[isChecked: "2.1"] = false
  await show("On the laptop, two regions but for one town", onLaptop)

  let onPhone = try OutlineModel(trees[1])
  try phone.sync(with: laptop.store)
  await show("On the phone, which has loaded no town", onPhone)

  onPhone.searchText = "region 2"
  await show("A search of what is loaded", onPhone)

  print("For the server:")
  for rule in try trees[1].selectionRules() {
    print(
      "  \(rule.isSelected ? "select" : "deselect") \(rule.reach == .below ? "all under " : "")\(rule.id ?? "the top")"
    )
  }
}
