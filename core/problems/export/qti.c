/* A QTI 1.2 package, as Canvas imports it: a zip of a manifest and one quiz.
 *
 * QTI has many ways to say "this number, give or take that". Canvas understands the one that it
 * writes itself: equal to the number, or else between two bounds. */
#include "core/problems/export/export.h"

#include "core/problems/export/markup.h"
#include "core/problems/export/zip.h"
#include "core/util/random.h"
#include <inttypes.h>
#include <stdio.h>

#define XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
#define QUIZ_PATH "quiz.xml"

/* Canvas overwrites what it has imported before under the same identifier. So the identifier comes
 * from the set's contents, and another set is another quiz. */
static Label identify(const cJSON *set) {
  char *contents = cJSON_PrintUnformatted(set);
  Label id;
  snprintf(id.text, sizeof id.text, "switchlab_%016" PRIx64, hash_text(contents));
  cJSON_free(contents);
  return id;
}

static void add_field(Text *xml, const char *label, const char *entry) {
  text_add(xml,
           "        <qtimetadatafield><fieldlabel>%s</fieldlabel><fieldentry>%s</fieldentry>"
           "</qtimetadatafield>\n",
           label, entry);
}

static void add_presentation(Text *xml, const cJSON *problem) {
  text_add(xml, "      <presentation>\n"
                "        <material><mattext texttype=\"text/html\">");
  xml_add_question(xml, problem);
  text_add(xml, "</mattext></material>\n"
                "        <response_str ident=\"response1\" rcardinality=\"Single\">\n"
                "          <render_fib fibtype=\"Decimal\"><response_label ident=\"answer1\"/>"
                "</render_fib>\n"
                "        </response_str>\n"
                "      </presentation>\n");
}

/* The first condition always holds, and shows the working. The second gives the marks. */
static void add_marking(Text *xml, const cJSON *problem) {
  double value = json_value(problem, "answer_value");
  double tolerance = json_value(problem, "tolerance");
  text_add(xml,
           "      <resprocessing>\n"
           "        <outcomes><decvar maxvalue=\"100\" minvalue=\"0\" varname=\"SCORE\" "
           "vartype=\"Decimal\"/></outcomes>\n"
           "        <respcondition continue=\"Yes\">\n"
           "          <conditionvar><other/></conditionvar>\n"
           "          <displayfeedback feedbacktype=\"Response\" linkrefid=\"general_fb\"/>\n"
           "        </respcondition>\n"
           "        <respcondition continue=\"No\">\n"
           "          <conditionvar><or>\n"
           "            <varequal respident=\"response1\">%s</varequal>\n"
           "            <and>\n"
           "              <vargte respident=\"response1\">%s</vargte>\n"
           "              <varlte respident=\"response1\">%s</varlte>\n"
           "            </and>\n"
           "          </or></conditionvar>\n"
           "          <setvar action=\"Set\" varname=\"SCORE\">100</setvar>\n"
           "        </respcondition>\n"
           "      </resprocessing>\n",
           plain_number(value).text, plain_number(value - tolerance).text,
           plain_number(value + tolerance).text);
}

static void add_item(Text *xml, const cJSON *problem, const char *id, int number) {
  text_add(xml, "    <item ident=\"%s_%d\" title=\"Problem %d\">\n", id, number, number);
  text_add(xml, "      <itemmetadata><qtimetadata>\n");
  add_field(xml, "question_type", "numerical_question");
  add_field(xml, "points_possible", "1");
  text_add(xml, "      </qtimetadata></itemmetadata>\n");
  add_presentation(xml, problem);
  add_marking(xml, problem);
  text_add(xml, "      <itemfeedback ident=\"general_fb\"><flow_mat><material>"
                "<mattext texttype=\"text/html\">");
  xml_add_solution(xml, problem);
  text_add(xml, "</mattext></material></flow_mat></itemfeedback>\n"
                "    </item>\n");
}

static void write_quiz(const cJSON *set, const char *id, Text *xml) {
  text_add(xml,
           XML_DECLARATION
           "<questestinterop xmlns=\"http://www.imsglobal.org/xsd/ims_qtiasiv1p2\">\n"
           "  <assessment ident=\"%s\" title=\"%s\"><section ident=\"root_section\">\n",
           id, set_title(set).text);
  int number = 0;
  const cJSON *problem;
  cJSON_ArrayForEach (problem, cJSON_GetObjectItem(set, "problems")) {
    number++;
    add_item(xml, problem, id, number);
  }
  text_add(xml, "  </section></assessment>\n"
                "</questestinterop>\n");
}

static void write_manifest(const char *id, Text *xml) {
  text_add(xml,
           XML_DECLARATION
           "<manifest identifier=\"%s_manifest\" "
           "xmlns=\"http://www.imsglobal.org/xsd/imscp_v1p1\">\n"
           "  <metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion>"
           "</metadata>\n"
           "  <organizations/>\n"
           "  <resources>\n"
           "    <resource identifier=\"%s\" type=\"imsqti_xmlv1p2\" href=\"" QUIZ_PATH "\">\n"
           "      <file href=\"" QUIZ_PATH "\"/>\n"
           "    </resource>\n"
           "  </resources>\n"
           "</manifest>\n",
           id, id);
}

void qti_write(const cJSON *set, Text *file) {
  Label id = identify(set);
  ZipMember members[] = {{.path = "imsmanifest.xml"}, {.path = QUIZ_PATH}};
  write_manifest(id.text, &members[0].contents);
  write_quiz(set, id.text, &members[1].contents);
  zip_write(members, COUNT(members), file);
  for (size_t i = 0; i < COUNT(members); i++) free(members[i].contents.data);
}
