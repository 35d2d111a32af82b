throng_optional(PNG FOR "maps and floors in PNG files" HEADER png.h LIBRARIES png
  LINK throng_base COMPILE throng_objects SOURCES "/space/picture_png\\.c$")
