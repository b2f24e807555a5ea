<tree><declarations><attributeDecl name="name"/></declarations>
<branch><attribute name="name" value="Pears"/>
<leaf><attribute name="name" value="Comice"/><field key="ripe">October</field></leaf></branch></tree>
