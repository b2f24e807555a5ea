#if Hub
  import Espalier
  import Foundation

  /// Works in groups: the items that arrive while one is being dealt with make up the next. So a busy
  /// hub asks its storage little more often than an idle one.
  final class Batcher<Item: Sendable>: Sendable {
    private let queue: DispatchQueue
    private let work: @Sendable ([Item]) -> Void
    private let pending: Locked<[Item]> = Locked([])

    init(on queue: DispatchQueue, _ work: @escaping @Sendable ([Item]) -> Void) {
      self.queue = queue
      self.work = work
    }

    func submit(_ items: [Item]) {
      let isFirst = pending.withLock {
        $0 += items
        return $0.count == items.count
      }
      guard isFirst, !items.isEmpty else { return }
      queue.async { [self] in
        work(
          pending.withLock { pending in
            defer { pending = [] }
            return pending
          })
      }
    }

    func drain() {
      queue.sync {}
    }
  }

  extension ArraySlice {
    /// The first element, and as many more as keep their weights within a limit.
    func prefix(weighing limit: Int, by weight: (Element) -> Int) -> ArraySlice {
      var total = 0
      let count = prefix { element in
        total += weight(element)
        return total <= limit
      }.count
      return prefix(Swift.max(count, 1))
    }
  }
#endif
