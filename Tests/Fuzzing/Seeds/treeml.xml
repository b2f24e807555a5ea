<tree><declarations><attributeDecl name="name"/></declarations>
<branch><attribute name="name" value="Pears"/>
<leaf><attribute name="name" value="Comice"/><attribute name="ripe" value="October"/></leaf></branch></tree>
