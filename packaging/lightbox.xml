<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lightbox">
    <comment>Lightbox document</comment>
    <sub-class-of type="application/json"/>
    <icon name="lightbox"/>
    <magic priority="60">
      <match type="string" offset="0" value='{"format":"lightbox"'/>
    </magic>
    <glob pattern="*.lightbox"/>
  </mime-type>
</mime-info>
