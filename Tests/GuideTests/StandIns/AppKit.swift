import Foundation

// Just enough of AppKit's shape for the guide's code to compile and run on Linux.

final class NSTableColumn {}

@MainActor protocol NSOutlineViewDataSource: AnyObject {
  func outlineView(_ view: NSOutlineView, numberOfChildrenOfItem item: Any?) -> Int
  func outlineView(_ view: NSOutlineView, child index: Int, ofItem item: Any?) -> Any
  func outlineView(_ view: NSOutlineView, isItemExpandable item: Any) -> Bool
  func outlineView(_ view: NSOutlineView, objectValueFor column: NSTableColumn?, byItem item: Any?)
    -> Any?
}

@MainActor protocol NSOutlineViewDelegate: AnyObject {
  func outlineViewItemWillExpand(_ note: Notification)
  func outlineViewItemWillCollapse(_ note: Notification)
}

/// Like the real one, it keeps its own set of open items, and closes those inside one that closes.
@MainActor final class NSOutlineView {
  weak var dataSource: (any NSOutlineViewDataSource)?
  weak var delegate: (any NSOutlineViewDelegate)?
  private var open: Set<NSObject> = []
  private var items: [NSObject] = []

  var numberOfRows: Int { items.count }
  var names: [String] {
    items.compactMap { dataSource?.outlineView(self, objectValueFor: nil, byItem: $0) as? String }
  }

  func item(atRow row: Int) -> Any? { items.indices.contains(row) ? items[row] : nil }

  func reloadData() { items = visible(under: nil) }

  func expandItem(_ item: Any?) {
    guard let item = item as? NSObject, !open.contains(item),
      dataSource?.outlineView(self, isItemExpandable: item) == true
    else { return }
    delegate?.outlineViewItemWillExpand(note(item))
    open.insert(item)
    reloadData()
  }

  func collapseItem(_ item: Any?) {
    guard let item = item as? NSObject, open.contains(item) else { return }
    for item in [item] + visible(under: item) where open.remove(item) != nil {
      delegate?.outlineViewItemWillCollapse(note(item))
    }
    reloadData()
  }

  private func note(_ item: NSObject) -> Notification {
    Notification(name: Notification.Name("item"), userInfo: ["NSObject": item])
  }

  private func visible(under item: NSObject?) -> [NSObject] {
    (0..<(dataSource?.outlineView(self, numberOfChildrenOfItem: item) ?? 0))
      .compactMap { dataSource?.outlineView(self, child: $0, ofItem: item) as? NSObject }
      .flatMap { [$0] + (open.contains($0) ? visible(under: $0) : []) }
  }
}
