import Dispatch
import Espalier
import EspalierSystem

/// Brings signals and other threads' work to the thread that waits for keys. Its queue guards the mail.
final class Mailbox: @unchecked Sendable {
  enum Mail {
    case storeChanged
    case found(Search.Result, ticket: Int)
    case sums(Sums)
    case sumsRefused(EspalierError)
    case sync(SyncFigures)
    case notice(String)
    case signal(Int32)
  }

  private let queue: DispatchQueue = DispatchQueue(label: "Browser.Mailbox")
  private var mail: [Mail] = []
  private var ends: [Int32] = [0, 0]

  init() throws {
    guard pipe(&ends) == 0 else { throw TerminalFailure.system("cannot start") }
    for end in ends { _ = fcntl(end, F_SETFL, O_NONBLOCK) }
  }

  deinit {
    for end in ends { close(end) }
  }

  /// A descriptor that is readable when there is mail.
  var readEnd: Int32 { ends[0] }
  /// The descriptor to which a signal handler may write its signal's number.
  var writeEnd: Int32 { ends[1] }

  func post(_ item: Mail) {
    queue.sync { mail.append(item) }
    // The pipe can only be full if the writeEnd is ringing already.
    _ = write(writeEnd, [0 as UInt8], 1)
  }

  func collect() -> [Mail] {
    var rings = [UInt8](repeating: 0, count: 256)
    let count = read(readEnd, &rings, rings.count)
    let signals: [Mail] = rings.prefix(max(count, 0)).filter { $0 != 0 }.map { .signal(Int32($0)) }
    return signals
      + queue.sync {
        defer { mail = [] }
        return mail
      }
  }
}
