<plants><group name="Fruit"><plant name="Figs"/><plant name="Pears"/></group></plants>
