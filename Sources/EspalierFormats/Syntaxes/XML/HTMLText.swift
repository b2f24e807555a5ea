import Espalier

extension ByteBuffer {
  /// The names that HTML has for letters and signs. A number is the code point of the next, and the rest count up.
  private static let htmlNames: [Substring: Unicode.Scalar] = {
    let list = """
      161 iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2
      sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc
      Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve
      Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute
      acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde
      ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml Amacr amacr
      Abreve abreve Aogon aogon Cacute cacute Ccirc ccirc Cdot cdot Ccaron ccaron Dcaron dcaron Dstrok
      dstrok Emacr emacr 278 Edot edot Eogon eogon Ecaron ecaron Gcirc gcirc Gbreve gbreve Gdot gdot Gcedil
      292 Hcirc hcirc Hstrok hstrok Itilde itilde Imacr imacr 302 Iogon iogon Idot imath IJlig ijlig Jcirc
      jcirc Kcedil kcedil kgreen Lacute lacute Lcedil lcedil Lcaron lcaron Lmidot lmidot Lstrok lstrok
      Nacute nacute Ncedil ncedil Ncaron ncaron napos ENG eng Omacr omacr 336 Odblac odblac OElig oelig
      Racute racute Rcedil rcedil Rcaron rcaron Sacute sacute Scirc scirc Scedil scedil Scaron scaron Tcedil
      tcedil Tcaron tcaron Tstrok tstrok Utilde utilde Umacr umacr Ubreve ubreve Uring uring Udblac udblac
      Uogon uogon Wcirc wcirc Ycirc ycirc Yuml Zacute zacute Zdot zdot Zcaron zcaron
      402 fnof 710 circ 732 tilde 913 Alpha Beta Gamma Delta Epsilon Zeta
      Eta Theta Iota Kappa Lambda Mu Nu Xi Omicron Pi Rho 931 Sigma Tau Upsilon Phi Chi Psi Omega 945
      alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigmaf sigma
      tau upsilon phi chi psi omega 977 thetasym upsih 982 piv 8194 ensp emsp 8201 thinsp 8204 zwnj zwj
      lrm rlm 8211 ndash mdash 8216 lsquo rsquo sbquo 8220 ldquo rdquo bdquo 8224 dagger Dagger bull 8230
      hellip 8240 permil 8242 prime Prime 8249 lsaquo rsaquo 8254 oline 8260 frasl 8364 euro 8465 image
      8472 weierp 8476 real 8482 trade 8501 alefsym 8592 larr uarr rarr darr harr 8629 crarr 8656 lArr
      uArr rArr dArr hArr 8704 forall 8706 part exist 8709 empty 8711 nabla isin notin 8715 ni 8719 prod
      8721 sum minus 8727 lowast 8730 radic 8733 prop infin 8736 ang 8743 and or cap cup int 8756 there4
      8764 sim 8773 cong 8776 asymp 8800 ne equiv 8804 le ge 8834 sub sup nsub 8838 sube supe 8853 oplus
      8855 otimes 8869 perp 8901 sdot 8968 lceil rceil lfloor rfloor 9674 loz 9824 spades 9827 clubs 9829
      hearts diams 10003 check 10216 lang rang
      """
    var names: [Substring: Unicode.Scalar] = [:]
    var next: UInt32 = 0
    for word in list.split(whereSeparator: \.isWhitespace) {
      if UInt32(word) == nil { names[word] = Unicode.Scalar(next) }
      next = UInt32(word) ?? next + 1
    }
    return names
  }()

  /// Appends the text of HTML, with its references replaced and its line breaks as spaces.
  mutating func append(decodingHTML text: Bytes) {
    var start = 0
    var index = 0
    while let ampersand = text.offset(of: "&", from: index) {
      index = text.skipping(from: ampersand + 1) { $0.isLetter || $0.isDigit }
      guard text.has(";", at: index),
        let scalar = Self.htmlNames[text.part(ampersand + 1..<index).text[...]]
      else { continue }
      append(decodingXML: text.part(start..<ampersand), isAttribute: true)
      append(scalar: scalar)
      start = index + 1
    }
    append(decodingXML: text.part(from: start), isAttribute: true)
  }
}
