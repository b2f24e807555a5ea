import Espalier

/// The start of a stretch of Markdown that is raw HTML.
struct HTMLBlock {
  private static let enclosed: [(opener: StaticString, closer: StaticString)] = [
    ("<!--", "-->"), ("<?", "?>"), ("<![CDATA[", "]]>"), ("<pre>", "</pre>"), ("<pre ", "</pre>"),
    ("<script", "</script>"), ("<style", "</style>"), ("<textarea", "</textarea>"),
  ]
  private static let blockTags: Set<Substring> = Set(
    """
    address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption \
    figure footer form h1 h2 h3 h4 h5 h6 head header hr html iframe li main menu nav ol p section summary \
    table tbody td tfoot th thead title tr ul
    """.split(separator: " "))

  /// The text that ends the block, or nil if a blank line does.
  let closer: Bytes?

  init?(startingWith line: Bytes, interrupting isInParagraph: Bool) {
    guard line.has("<") else { return nil }
    closer = Self.enclosed.first { line.has($0.opener) }?.closer.bytes
    let start = line.has("</") ? 2 : 1
    let end = line.skipping(from: start) { $0.isLetter || $0.isDigit }
    let isTag = end > start && (end == line.count || line[end].isOne(of: " \t/>"))
    let standsAlone = !isInParagraph && line.firstIndex(of: UInt8(ascii: ">")) == line.count - 1
    guard
      closer != nil
        || isTag
          && (standsAlone || Self.blockTags.contains(line.part(start..<end).text.lowercased()[...]))
    else { return nil }
  }
}
