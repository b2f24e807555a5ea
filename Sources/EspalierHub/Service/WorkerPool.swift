#if Hub
  import Espalier
  import Foundation

  /// A few threads for reading the store and for JSON. Work goes to the one that has least, so a large
  /// request holds up no small one while another is free.
  final class WorkerPool: Sendable {
    private let queues: [DispatchQueue] = (0..<4).map { DispatchQueue(label: "Hub.Worker.\($0)") }
    private let loads: Locked<[Int]> = Locked([0, 0, 0, 0])

    /// Runs work on the least loaded thread. `weight` is its size in bytes, where that is known.
    func run(weight: Int = 0, _ work: @escaping @Sendable () -> Void) {
      let load = weight + 1_000
      let index = loads.withLock { loads in
        let index = loads.indices.min { loads[$0] < loads[$1] } ?? 0
        loads[index] += load
        return index
      }
      queues[index].async { [self] in
        work()
        loads.withLock { $0[index] -= load }
      }
    }

    func drain() {
      for queue in queues { queue.sync {} }
    }
  }
#endif
