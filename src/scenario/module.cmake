throng_optional(Expat FOR ".argos files" HEADER expat.h LIBRARIES expat
  LINK throng_base COMPILE throng_objects SOURCES "/scenario/argos/[^/]*$")
