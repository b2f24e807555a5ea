import Espalier
import EspalierCommandLine
import EspalierHTTP

extension Command {
  /// What `espalier sync URL` hands over to.
  static let syncWithHub: Command = syncing(takesPaths: false) { invocation in
    try invocation.sync(with: invocation.hub(invocation.arguments.operands.first))
  }
}
